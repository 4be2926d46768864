--- A line of requests to the server, in which only the newest is answered.

local server = require("codemend.server")

local POLL_MS = 30
local STOPPED = "The server has stopped. See :checkhealth codemend"

local Channel = {}
Channel.__index = Channel

---@param on_error fun(message: string)
function Channel.new(buffer, on_error)
  return setmetatable({ buffer = buffer, on_error = on_error }, Channel)
end

function Channel:cancel()
  local request = self.pending
  self.pending = nil
  if request and request.id and request.client.requests[request.id] then
    request.client:cancel_request(request.id)
  end
end

--- JSON's null arrives as vim.NIL, which is truthy.
local function without_nulls(value)
  if type(value) == "table" then
    return vim.tbl_map(without_nulls, value)
  end
  if value ~= vim.NIL then
    return value
  end
end

---@param params table|fun(client: vim.lsp.Client): table
---@param delay_ms? integer how long to wait first, in case a newer request comes
function Channel:send(method, params, on_result, delay_ms)
  self:cancel()
  local request = { client = server.attach(self.buffer) }
  self.pending = request

  local function finish(failure, result)
    if self.pending ~= request then
      return
    end
    self.pending = nil
    if not failure then
      on_result(without_nulls(result))
    else
      self.on_error(failure.message)
    end
  end

  -- Neovim has no callback for a client that becomes ready, or that dies with a request open.
  local function watch()
    local client = request.client
    if self.pending ~= request or not vim.api.nvim_buf_is_loaded(self.buffer) then
      return
    elseif not client or client:is_stopped() then
      return finish({ message = STOPPED })
    elseif client.initialized and not request.id then
      local sent = type(params) == "function" and params(client) or params
      request.id = select(2, client:request("codemend/" .. method, sent, finish, self.buffer))
    end
    vim.defer_fn(watch, POLL_MS)
  end
  vim.defer_fn(watch, delay_ms or 0)
end

return Channel
