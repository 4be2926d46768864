--- :checkhealth codemend

local kitty = require("codemend.kitty")
local server = require("codemend.server")
local settings = require("codemend.settings")

local PATIENCE_MS = 60000

local M = {}

local function ask_status(client)
  vim.wait(PATIENCE_MS, function()
    return client.initialized or client:is_stopped()
  end)
  if client.initialized and not client:is_stopped() then
    local answer = client:request_sync("codemend/status", vim.empty_dict(), PATIENCE_MS)
    return answer and answer.result
  end
end

local function check_server()
  local missing = server.missing()
  if missing then
    return vim.health.error(missing)
  end
  vim.health.ok("Program: " .. vim.fn.exepath(settings.current.server))

  local running = server.clients()[1]
  local config = vim.deepcopy(vim.lsp.config.codemend)
  config.root_dir = server.root(vim.fn.getcwd())
  local client = running or vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }) or 0)
  local status = client and ask_status(client)
  -- A buffer that was just being opened may have taken this client for its own.
  if client and not running and not next(client.attached_buffers) then
    client:stop()
  end
  if not status then
    local log = vim.fs.joinpath(vim.fn.stdpath("log"), "lsp.log")
    return vim.health.error("The server does not answer.", "Its errors are in " .. log)
  end
  vim.health.ok(("CodeMend %s, with the model in %s"):format(status.version, status.model))
  local matplotlib = type(status.matplotlib) == "string" and status.matplotlib or "not found"
  vim.health.info(("Previews use %s (matplotlib %s)"):format(status.interpreter, matplotlib))
  for _, problem in ipairs(status.problems) do
    vim.health.error(problem)
  end
end

function M.check()
  vim.health.start("Settings")
  for _, problem in ipairs(settings.problems) do
    vim.health.error(problem)
  end
  vim.health.info(vim.inspect(settings.current, { newline = " ", indent = "" }))

  vim.health.start("Server")
  check_server()

  vim.health.start("Pictures")
  if kitty.is_in_use() then
    vim.health.ok("Kitty graphics")
  elseif vim.o.termguicolors then
    vim.health.ok("Half blocks. CTRL-O opens the full image.")
  else
    vim.health.warn("Half blocks in 256 colours", "For true colours, :set termguicolors")
  end
end

return M
