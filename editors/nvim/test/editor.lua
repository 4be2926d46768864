--- Starts a real Neovim on a terminal, types into it, and reads its screen.

local PATIENCE_MS = 1000 * (tonumber(vim.env.PATIENCE) or 240)
local PLUGIN = vim.fn.getcwd()

local Editor = { PYTHON = vim.fs.joinpath(vim.fs.dirname(vim.env.CODEMEND), "python") }
Editor.__index = Editor

local INIT = [[
vim.opt.runtimepath:append(%q)
vim.o.termguicolors, vim.o.swapfile, vim.o.shadafile = true, false, "NONE"
-- A message that waits for a key would block a request for ever.
vim.o.messagesopt, vim.o.more = "wait:0,history:500", false
require("codemend").setup(%s)
vim.lsp.enable("codemend")
vim.keymap.set("n", "<M-m>", "<Plug>(codemend-ask)")
]]

--- `options`: the `folder` to work in, and optionally `settings`, `env`, and a `terminal` command.
function Editor.start(options)
  local self = setmetatable({ folder = options.folder, output = {} }, Editor)
  local init, socket = vim.fn.tempname() .. ".lua", vim.fn.tempname()
  self.log, self.relay = vim.fn.tempname(), vim.fn.tempname()
  local relayed = { Editor.PYTHON, PLUGIN .. "/../relay.py", self.log, vim.env.CODEMEND }
  vim.fn.writefile(
    { "#!/bin/sh", ('exec "%s" "$@"'):format(table.concat(relayed, '" "')) },
    self.relay
  )
  vim.fn.setfperm(self.relay, "rwx------")
  vim.fn.writefile({}, self.log)
  local settings = vim.tbl_extend("keep", options.settings or {}, { server = self.relay })
  vim.fn.writefile(vim.split(INIT:format(PLUGIN, vim.inspect(settings)), "\n"), init)

  local command = { vim.v.progpath, "--clean", "-u", init, "--listen", socket, "plot.py" }
  self.job = vim.fn.jobstart(vim.list_extend({ unpack(options.terminal or {}) }, command), {
    cwd = self.folder,
    pty = true,
    width = options.columns or 140,
    height = options.lines or 40,
    clear_env = true,
    env = vim.tbl_extend("force", {
      PATH = vim.env.PATH,
      HOME = self.folder,
      LANG = "C.UTF-8",
      TERM = "xterm-256color",
      NVIM = "",
      MPLCONFIGDIR = vim.env.MPLCONFIGDIR,
    }, options.env or {}),
    on_stdout = function(_, lines)
      table.insert(self.output, table.concat(lines, "\n"))
    end,
  })
  local function connect() -- the socket's file is there before it takes connections
    local is_connected, channel = pcall(vim.fn.sockconnect, "pipe", socket, { rpc = true })
    self.channel = is_connected and channel or nil
    return is_connected
  end
  assert(vim.wait(PATIENCE_MS, connect), "Neovim did not start")
  self:expect("start-up", function()
    return self:lua("return vim.v.vim_did_enter") == 1
  end)
  return self
end

function Editor:lua(code, ...)
  return vim.rpcrequest(self.channel, "nvim_exec_lua", code, { ... })
end

function Editor:type(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

--- Clicks on the first text on the screen that fits the pattern.
function Editor:click(pattern, times)
  local row, column = unpack(self:expect(pattern .. " to click on", function()
    for number, line in ipairs(vim.split(self:screen(), "\n")) do
      local start = line:find(pattern)
      if start then
        return { number - 1, vim.fn.strdisplaywidth(line:sub(1, start - 1)) }
      end
    end
  end))
  local click = ("<%sLeftMouse><%d,%d><LeftRelease><%d,%d>"):format(
    times and times .. "-" or "",
    column,
    row,
    column,
    row
  )
  self:type(click)
end

--- The parameters of each that the plug-in has sent, if they `fit`.
function Editor:requests(method, fit)
  return vim
    .iter(vim.fn.readfile(self.log))
    :map(function(line)
      local is_whole, request = pcall(vim.json.decode, line)
      local is_meant = is_whole and request.method == "codemend/" .. method
      return is_meant and (not fit or fit(request)) and request or nil
    end)
    :totable()
end

function Editor:screen()
  return self:lua([[
    vim.cmd.redraw()
    local rows = {}
    for row = 1, vim.o.lines do
      rows[row] = ""
      for column = 1, vim.o.columns do
        rows[row] = rows[row] .. vim.fn.screenstring(row, column)
      end
    end
    return table.concat(rows, "\n")
  ]])
end

function Editor:code()
  return self:lua([[return table.concat(vim.fn.getbufline(1, 1, "$"), "\n")]])
end

function Editor:messages()
  return self:lua([[return vim.fn.execute("messages")]])
end

--- The highlighted code, as a map from the text to its group.
function Editor:highlights()
  return self:lua([[
    local found, namespace = {}, vim.api.nvim_create_namespace("codemend.relevance")
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(1, namespace, 0, -1, { details = true })) do
      local _, row, column, more = unpack(mark)
      local text = vim.api.nvim_buf_get_text(1, row, column, more.end_row, more.end_col, {})
      found[table.concat(text, "\n")] = more.hl_group
    end
    return found
  ]])
end

--- The colours of the half blocks in the pane of this name, as "rrggbb" words.
function Editor:picture(pane)
  return self:lua(
    [[
    local colors, namespace = {}, vim.api.nvim_create_namespace("codemend." .. ...)
    for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
      local marks = vim.api.nvim_buf_get_extmarks(buffer, namespace, 0, -1, { details = true })
      for _, mark in ipairs(marks) do
        local name = mark[4].hl_group or ""
        if vim.startswith(name, "CodeMendPixel") then
          table.insert(colors, ("%06x"):format(vim.api.nvim_get_hl(namespace, { name = name }).fg))
        end
      end
    end
    return table.concat(colors, " ")
  ]],
    pane
  )
end

--- Waits until `probe` gives a true value, and returns it.
function Editor:expect(what, probe)
  local deadline = vim.uv.now() + PATIENCE_MS
  repeat
    local value = probe()
    if value then
      return value
    end
    vim.wait(80)
  until vim.uv.now() > deadline or self:messages():find("stack traceback")
  error(("Gave up waiting for %s\n%s\n%s"):format(what, self:screen(), self:messages()), 2)
end

function Editor:expect_screen(pattern)
  return self:expect(pattern .. " on the screen", function()
    return self:screen():match(pattern)
  end)
end

function Editor:expect_code(pattern)
  return self:expect(pattern .. " in the buffer", function()
    return self:code():match(pattern)
  end)
end

--- Waits for the pictures on the screen to be finished.
function Editor:expect_drawn()
  self:expect("the pictures", function()
    local screen = self:screen()
    return screen:find("full size") and not screen:find("rawing…")
  end)
end

function Editor:stop()
  pcall(self.type, self, "<C-\\><C-n>:qall!<CR>")
  if vim.fn.jobwait({ self.job }, 20000)[1] == -1 then
    vim.fn.jobstop(self.job)
  end
end

return Editor
