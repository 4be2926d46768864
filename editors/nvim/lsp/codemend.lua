local server = require("codemend.server")
local settings = require("codemend.settings")

-- Functions, so that settings count whether they are given before or after vim.lsp.enable().
return {
  filetypes = { "python" },
  cmd = function(dispatchers)
    return vim.lsp.rpc.start({ settings.current.server, "server" }, dispatchers)
  end,
  root_dir = function(buffer, start)
    if not server.obstacle(buffer) then
      start(server.root(buffer))
    end
  end,
  before_init = function(params)
    params.initializationOptions = settings.for_server()
  end,
  on_attach = function(_, buffer)
    vim.b[buffer].codemend_uri = vim.uri_from_bufnr(buffer)
  end,
}
