--- Finds, starts and stops the language server.

local settings = require("codemend.settings")

local ROOT_MARKERS = { ".venv", "venv", "pyproject.toml", ".git" }

local M = {}

--- The server's clients that are not on their way out, started or still starting.
function M.clients(buffer)
  return vim.tbl_filter(function(client)
    return not client:is_stopped()
  end, vim.lsp.get_clients({ name = "codemend", bufnr = buffer, _uninitialized = true }))
end

---@return string? advice if the program cannot be found
function M.missing()
  local program = settings.current.server
  if vim.fn.executable(program) == 0 then
    return ("Cannot find `%s`. Run `pip install .` in CodeMend's source, "):format(program)
      .. 'or give the path: require("codemend").setup({ server = "…/bin/codemend" })'
  end
end

---@return string? reason why the server cannot work on this buffer
function M.obstacle(buffer)
  if vim.api.nvim_buf_get_name(buffer) == "" then
    -- Neovim gives all unnamed buffers one URI, so the server would mix them up.
    return "Open a Python file first, such as `:edit plot.py`. It need not be saved."
  elseif vim.bo[buffer].filetype ~= "python" then
    return "This is not a Python buffer."
  end
  return M.missing()
end

function M.root(buffer)
  return vim.fs.root(buffer, function(name)
    return vim.list_contains(ROOT_MARKERS, name)
  end)
end

--- The buffer's client. Starts it if vim.lsp.enable() has not, or if it has ended.
---@return vim.lsp.Client?
function M.attach(buffer)
  local client = M.clients(buffer)[1]
  local known_as = vim.b[buffer].codemend_uri
  if client and known_as and known_as ~= vim.uri_from_bufnr(buffer) then
    vim.lsp.buf_detach_client(buffer, client.id) -- Neovim reports a new name only on saving
  elseif client then
    return client
  end
  local config = vim.deepcopy(vim.lsp.config.codemend)
  config.root_dir = M.root(buffer)
  local id = vim.lsp.start(config, { bufnr = buffer, silent = true })
  return id and vim.lsp.get_client_by_id(id)
end

function M.reconfigure()
  for _, client in ipairs(M.clients()) do
    local params = { settings = { codemend = settings.for_server() } }
    client:notify("workspace/didChangeConfiguration", params)
  end
end

function M.restart()
  local buffers = { [vim.api.nvim_get_current_buf()] = true }
  for _, client in ipairs(M.clients()) do
    for buffer in pairs(vim.deepcopy(client.attached_buffers)) do
      buffers[buffer] = true
      vim.lsp.buf_detach_client(buffer, client.id)
    end
    client:stop(true)
  end
  for buffer in pairs(buffers) do
    M.attach(buffer)
  end
end

return M
