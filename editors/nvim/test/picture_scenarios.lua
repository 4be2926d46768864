--- Pointing at the picture, its faults, real runs, and what a row leaves in doubt.

local expect = require("test.expectations")

local same = expect.same

local LINES = [[
import matplotlib.pyplot as plt

plt.plot([1, 2, 3], [1, 2, 2], label="Actual", color="gray")
plt.plot([1, 2, 3], [6, 1, 1], label="Plan", color="black")
plt.legend(loc="upper right")]]
local CROWDED = [[
import matplotlib.pyplot as plt

plt.figure(figsize=(4, 3))
plt.bar([f"Department {n}" for n in range(9)], range(1, 10), color="gray")]]
local EFFECTS = [[
import subprocess
import matplotlib.pyplot as plt
subprocess.run("echo once >> runs.txt", shell=True)
plt.plot([1, 2], linewidth=8, color="blue")]]
local UNHEARD, UNSURE = " with a cherry on top", " or whatever" -- see relay.py

--- In a picture that is otherwise grey.
local function expect_tint(editor, pane, channel)
  editor:expect(("an outline in the %s picture"):format(pane), function()
    return vim.iter(editor:picture(pane):gmatch("%x+")):any(function(color)
      local red, blue = tonumber(color:sub(1, 2), 16), tonumber(color:sub(5, 6), 16)
      return (channel == "red" and red - blue or blue - red) > 15
    end)
  end)
end

local function expect_runs(editor, count)
  editor:expect(count .. " real runs", function()
    local is_there, lines = pcall(vim.fn.readfile, editor.folder .. "/runs.txt")
    return (is_there and #lines or 0) == count and not editor:screen():find("rawing…")
  end)
  local sent = editor:requests("preview", function(preview)
    return preview.forReal
  end)
  same(#sent, count)
end

return {
  {
    "pointing at parts and moving the legend, in a file that 0.1.0 allowed",
    function(start)
      local editor = start({ script = LINES })
      editor:lua([[
        local folder, path = vim.fn.stdpath("state") .. "/codemend/allowed/", vim.fn.expand("%:p")
        vim.fn.mkdir(folder, "p")
        vim.fn.writefile({ path }, folder .. vim.fn.sha256(path))
      ]])
      editor:type("<M-m><C-t><Down>")
      editor:expect_screen("▌ line “Plan”")
      assert(editor:highlights()[LINES:match('plt[^\n]*"Plan"[^\n]*')], "its code lights up")
      expect_tint(editor, "tile1", "blue")
      editor:type("<CR>")
      editor:expect_screen("CodeMend %[line “Plan”%]")
      editor:expect_screen("linewidth=")
      editor:expect("the next rows to be drawn ahead", function()
        return editor:requests("preview", function(preview)
          return preview.ahead and preview.ahead[2]
        end)[1]
      end)
      editor:type("<S-Tab>")
      editor:expect_screen("╭ CodeMend ─")
      editor:type("<C-t>actual<CR>")
      editor:expect_screen("CodeMend %[line “Actual”%]")
      editor:type("red")
      editor:expect_screen('%+ [^\n]*color="red"')
      editor:type("<CR>")
      editor:expect_code("red")
      same(editor:code(), (LINES:gsub("gray", "red")))

      editor:type(":CodeMend point legend<CR><CR><M-Left><M-Down><M-Down><CR>")
      editor:expect_code("plt%.legend%(loc=%(0%.7%d*, 0%.7%d*%)%)")
      expect.windows(editor, 1)
    end,
  },
  {
    "the mouse chooses and applies a row, and a click in the code only closes the panel",
    function(start)
      local editor = start({ script = LINES })
      editor:type("4G<M-m>make the line red")
      editor:expect_screen('%+ [^\n]*color="red"')
      editor:type("<Tab>")
      local code = editor:expect_screen("color ─.-▌[^\n]*\n[^\n]-(color=%S+)")
      editor:click(vim.pesc(code) .. " ")
      editor:expect_screen("▌[^\n]*" .. vim.pesc(code))
      editor:click("▌", 2)
      editor:expect_code(vim.pesc(code))
      expect.windows(editor, 1)

      local edited = editor:code()
      editor:type("<M-m>make the line green")
      editor:expect_screen('%+ [^\n]*color="green"')
      editor:click("import mat")
      editor:type("<CR>")
      expect.windows(editor, 1)
      same(editor:code(), edited)
    end,
  },
  {
    "doubts are shown, and a doubtful row waits to be seen",
    function(start)
      local editor = start({ script = LINES })
      editor:type("<M-m>make the lines red" .. UNHEARD .. "<CR>")
      expect.message(editor, "Nothing was applied yet")
      editor:expect_screen("▌[^\n]*in part")
      editor:expect_screen("Does not do “with a cherry on top”%.")
      editor:expect_screen("From df: Month, Sales")
      same(editor:code(), LINES)
      editor:type("<CR>")
      editor:expect_code("red")

      editor:type("<M-m>make the lines thicker" .. UNSURE)
      editor:expect_screen("▌[^\n]*guess")
      editor:expect_screen("This is a guess")
      editor:type("<Esc>")
      expect.windows(editor, 1)
      editor:type("ggcGimport plotly.express as px<CR>px.line(y=[1]).show()<Esc><M-m>make it red")
      editor:expect_screen("┤[^\n]*\n[^\n]*[Pp]lotly")
    end,
  },
  {
    "a fault is outlined, and one key repairs it",
    function(start)
      local editor = start({ script = CROWDED })
      editor:type("<M-m><C-e>")
      editor:expect_screen("Alt%-1")
      expect_tint(editor, "tile1", "red")
      editor:type("<M-1>")
      expect.windows(editor, 1)
      local repaired = editor:code()
      assert(repaired ~= CROWDED)

      editor:type("u:CodeMend preview<CR><C-w>l")
      expect_tint(editor, "preview", "red")
      editor:type("1")
      editor:expect("the same repair", function()
        return editor:code() == repaired
      end)
    end,
  },
  {
    "a real run has a consent of its own, and happens once for each press",
    function(start)
      local editor = start({ script = EFFECTS })
      editor:type("<M-m><C-e>make the line red")
      editor:expect_screen("%+ [^\n]*red")
      editor:expect_screen("Line 3: ")
      editor:type("<C-y><C-x>")
      editor:expect_screen("Run plot.py for real%?")
      editor:type("<C-k>")
      editor:expect_screen("Ctrl%-X runs it for real")
      expect_runs(editor, 0)

      editor:type("<C-x><C-y>")
      expect.color(editor, "tile2", expect.RED)
      editor:expect_screen("from the last real run")
      editor:type("<Down><Up><CR>")
      editor:expect_code("red")
      editor:type(":CodeMend preview<CR>:write<CR><C-w>l")
      editor:expect_screen("x runs it for real")
      expect_runs(editor, 1)
      editor:type("x")
      expect_runs(editor, 2)

      editor:type(":CodeMend forget<CR><M-m><C-e>")
      editor:expect_screen("Ctrl%-X runs it for real")
      editor:type("<C-x>")
      editor:expect_screen("Run plot.py for real%?")
      expect_runs(editor, 2)
    end,
  },
}
