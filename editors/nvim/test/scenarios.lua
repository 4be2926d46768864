--- What a user does, by keys, against the real server and model.

local expect = require("test.expectations")

local same, RED, BLUE = expect.same, expect.RED, expect.BLUE

local LINE = [[
import matplotlib.pyplot as plt

plt.plot([1, 2, 3], [2, 4, 3], label="café 😀", linewidth=8, color="blue")
plt.show()]]
local RED_DIFF = '%+ [^\n]*color="red"'

return {
  {
    "the paper's scenario",
    function(start)
      local editor = start({})
      editor:type("<M-m>scatter plot")
      editor:expect_screen("▌[^\n]*plt%.scatter")
      expect.color(editor, "tile1", "ffffff")
      editor:type("<CR>")
      editor:expect_code("plt%.scatter%(")
      expect.windows(editor, 1)
      local inserted = editor:code()

      editor:type("<M-m>make the points transparent")
      editor:expect_screen("▌[^\n]*alpha=")
      editor:expect("the scatter call to light up", function()
        return vim.iter(editor:highlights()):any(function(text, group)
          return (text:find("^alpha=") or text:find("^plt%.scatter")) and group ~= "CodeMendFaint"
        end)
      end)
      editor:expect_screen("Run plot.py to see its plot%?")
      same(editor:picture("tile1"), "")

      editor:type("<C-e><Tab>")
      editor:expect_screen("CodeMend › plt%.scatter › alpha")
      editor:expect_screen("The alpha blending value")
      editor:expect_drawn()
      local before, first = editor:picture("tile1"), editor:picture("tile2")
      local first_value = editor:expect_screen("▌[^\n]-(alpha=[%d.]+)")
      editor:type("<Down>")
      local value = editor:expect("the next value", function()
        local active = editor:screen():match("▌[^\n]-(alpha=[%d.]+)")
        return active ~= first_value and active
      end)
      editor:expect_screen("%+ [^\n]*" .. vim.pesc(value) .. "[,)]")
      editor:expect_drawn()
      assert(#before > 0 and editor:picture("tile2") ~= first, "the plot follows the value")
      same(editor:picture("tile1"), before)
      same(editor:code(), inserted)

      editor:type("<CR>")
      editor:expect_code(vim.pesc(value) .. "[,)]")
      expect.windows(editor, 1)
      same(editor:highlights(), vim.empty_dict())
      editor:type("u")
      editor:expect("one undo to restore the example", function()
        return editor:code() == inserted
      end)
    end,
  },
  {
    "keys typed ahead of the server, after wide characters, on a small screen that grows",
    function(start)
      local editor = start({ script = LINE, columns = 80, lines = 24 })
      editor:type("<M-m>make the line red<CR>")
      editor:expect_code("red")
      same(editor:code(), (LINE:gsub("blue", "red")))

      editor:type("<M-m>make the line green")
      editor:expect_screen("%+ [^\n]*plt")
      local box = editor:lua("return vim.fn.win_getid()")
      vim.fn.jobresize(editor.job, 120, 36)
      editor:expect("the panel to open anew", function()
        return not editor:lua("return vim.api.nvim_win_is_valid(...)", box)
      end)
      editor:expect_screen("Enter apply[^\n]*Tab options  Esc close")
      editor:type("<CR>")
      editor:expect_code("green")
      same(editor:lua("return vim.o.cmdheight"), 1)
    end,
  },
  {
    "layers open and close, the list grows, and Escape changes nothing",
    function(start)
      local editor = start({ script = LINE, settings = { rows = 3 } })
      editor:type("4G3|:CodeMend make the line red<CR>")
      editor:expect_screen(RED_DIFF)
      assert(editor:highlights()['color="blue"'], "exactly the argument lights up")
      editor:type("<Tab>")
      editor:expect_screen("CodeMend › plt%.plot › color")
      local first_page = editor:expect_screen("▌[^\n]-(color=%S+)")
      editor:type("<Down><Down><Down>")
      editor:expect("the second page", function()
        local active = editor:screen():match("┤[^\n]*\n│ ▌[^\n]-(color=%S+)")
        return active and active ~= first_page
      end)
      editor:type("<S-Tab>")
      editor:expect_screen("╭ CodeMend ─")
      editor:type("<Esc>")
      expect.windows(editor, 1)
      same(editor:code(), LINE)
      same(editor:lua("return vim.api.nvim_win_get_cursor(0)"), { 4, 2 })
      same(editor:highlights(), vim.empty_dict())
    end,
  },
  {
    "a stale edit is recomputed or refused",
    function(start)
      local editor = start({ script = LINE })
      editor:type("<M-m>make the line red")
      editor:expect_screen(RED_DIFF)
      -- In one turn of the event loop, so that Enter comes before the list can follow.
      editor:lua([[
        vim.api.nvim_buf_set_lines(1, 0, 0, false, { "# a new first line" })
        vim.fn.maparg("<CR>", "n", false, true).callback()
      ]])
      expect.message(editor, "nothing was applied")
      same(editor:code(), "# a new first line\n" .. LINE)
      editor:lua([[vim.api.nvim_buf_set_text(1, 3, 0, 3, 0, { "_ = " })]])
      editor:expect_screen("%+ _ = plt")
      editor:type("<CR>")
      editor:expect_code("red")
      same(
        editor:code(),
        "# a new first line\n" .. LINE:gsub("blue", "red"):gsub("plt.plot", "_ = %0")
      )
    end,
  },
  {
    "a preview asks once for each file, stays open and follows saves",
    function(start)
      local editor = start({ script = LINE })
      editor:type(":CodeMend preview<CR>")
      editor:expect_screen("Run plot.py to see its plot%?")
      editor:type("y")
      expect.color(editor, "preview", BLUE)
      editor:type(":%s/blue/red/<CR>:write<CR>")
      expect.color(editor, "preview", RED)
      editor:type("<M-m>make the line blue<CR>")
      editor:expect_code("blue")
      expect.color(editor, "preview", BLUE)
      editor:type("Go1 / 0<Esc>:write<CR>")
      editor:expect_screen("Line 5: ZeroDivisionError")
      editor:stop()

      editor = start({ script = LINE })
      editor:type(":CodeMend preview<CR>")
      expect.color(editor, "preview", BLUE)
      editor:type(":CodeMend preview<CR>:saveas other.py<CR>:CodeMend preview<CR>")
      editor:expect_screen("Run other.py to see its plot%?")
      editor:type("q:CodeMend forget<CR>:edit plot.py<CR><M-m>")
      editor:expect_screen("Run plot.py to see its plot%?")
    end,
  },
  {
    "checked suggestions wait for consent",
    function(start)
      -- No edit of a hidden plot changes the picture.
      local hidden = LINE:gsub("plt.show", "plt.gca().set_visible(False)\n%0")
      local editor = start({ script = hidden })
      editor:type("<M-m>make the line red")
      editor:expect_screen(RED_DIFF)
      editor:expect_screen("Common")
      same(editor:requests("preview"), {})
      same(#editor:requests("query", function(query)
        return query.check
      end), 0)
      editor:type("<C-e>")
      editor:expect_screen("no effect")
    end,
  },
  {
    "kitty gets the PNG, and a key opens it",
    function(start)
      local editor = start({ script = LINE, env = { TERM = "xterm-kitty" } })
      editor:lua("vim.ui.open = function(path) vim.g.opened = path return {} end")
      editor:type("<M-m><C-e>make the line red")
      editor:expect_screen(RED_DIFF)
      editor:expect_drawn()
      editor:type("<C-o>")
      local path = editor:expect("the viewer", function()
        return editor:lua("return vim.g.opened or false")
      end)
      local png = assert(io.open(path, "rb")):read("*a")
      same(png:sub(2, 4), "PNG")
      local id = editor:expect("that picture on the terminal", function()
        local data
        for keys, payload in table.concat(editor.output):gmatch("\27_G(.-);(.-)\27\\") do
          data = (keys:find("a=t") and "" or data or "") .. payload
          if keys:find("a=p") and data == vim.base64.encode(png) then
            return keys:match("i=(%d+)")
          end
        end
      end)
      editor.output = {}
      editor:type("<Esc>")
      editor:expect("its removal", function()
        return table.concat(editor.output):find("a=d,d=I,i=" .. id, 1, true)
      end)
    end,
  },
  {
    "health, help, standard requests and restart",
    function(start)
      local editor = start({ script = LINE })
      -- In one turn of the event loop, so that the check starts the server before the buffer can.
      editor:lua([[
        vim.iter(require("codemend.server").clients()):each(function(client)
          vim.lsp.buf_detach_client(1, client.id)
          client:stop(true)
        end)
        vim.cmd.edit()
        vim.cmd.checkhealth("codemend")
      ]])
      editor:expect_screen("Previews use [^\n]*python")
      assert(not editor:screen():find("ERROR"), editor:screen())
      editor:type(":quit<CR>:help codemend-settings<CR>")
      editor:expect_screen("interpreter")
      editor:type(":quit<CR>3G0fpK")
      editor:expect_screen("Plot y versus x")
      editor:type("gg:CodeMend restart<CR><M-m>make the line red<CR>")
      editor:expect_code("red")
    end,
  },
  {
    "wrong settings say what to do",
    function(start)
      local editor = start({ script = LINE, settings = { server = "no-such-codemend" } })
      editor:type("<M-m>")
      expect.message(editor, "Cannot find `no-such-codemend`. Run `pip install .`")
      local setup = [[require("codemend").setup(...)]]
      editor:lua(setup, { server = "false", rows = 0 })
      expect.message(editor, "`rows` must be from 1 to 20.")
      editor:type("<M-m>")
      editor:expect_screen("The server has stopped")
      editor:lua(setup, { server = vim.env.CODEMEND, interpreter = "no-such-python" })
      editor:type("<C-e>")
      editor:expect_screen("no%-such%-python")
      editor:type("<Esc>:enew<CR><M-m>")
      expect.message(editor, "Open a Python file first")
    end,
  },
}
