--- Runs the scenarios whose names match the argument, each in a fresh folder and a fresh Neovim.

local Editor = require("test.editor")

vim.env.MPLCONFIGDIR = vim.fn.tempname() -- one font cache for all

local failures, count = 0, 0
local scenarios = vim.list_extend(require("test.scenarios"), require("test.picture_scenarios"))
for _, scenario in ipairs(scenarios) do
  local name, play = unpack(scenario)
  if name:find(arg[1] or "") then
    local folder, editors = vim.fn.tempname(), {}
    vim.fn.mkdir(folder)
    local ok, failure = xpcall(play, debug.traceback, function(options)
      if options.script then
        vim.fn.writefile(vim.split(options.script, "\n"), folder .. "/plot.py")
      end
      table.insert(editors, Editor.start(vim.tbl_extend("error", options, { folder = folder })))
      return editors[#editors]
    end)
    for _, editor in ipairs(editors) do
      local is_running, messages = pcall(editor.messages, editor)
      if ok and is_running and messages:find("stack traceback") then
        ok, failure = false, messages
      end
      editor:stop()
    end
    io.stdout:write(ok and ("ok    %s\n"):format(name) or ("FAIL  %s\n%s\n"):format(name, failure))
    io.stdout:flush()
    count, failures = count + 1, failures + (ok and 0 or 1)
  end
end
os.exit(count > 0 and failures == 0 and 0 or 1)
