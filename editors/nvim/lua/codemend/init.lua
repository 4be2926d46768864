--- The plug-in's public functions. See :help codemend.

local notify = require("codemend.notify")
local server = require("codemend.server")
local settings = require("codemend.settings")

local M = {}

--- Calls `action` with the current buffer, or says why CodeMend cannot work on it.
local function with_target(action)
  local buffer = vim.api.nvim_get_current_buf()
  local obstacle = server.obstacle(buffer)
  if obstacle then
    return notify(obstacle)
  end
  require("codemend.colors").define()
  action(require("codemend.target").new(buffer))
end

function M.setup(options)
  vim.cmd.runtime("plugin/codemend.lua") -- for managers that extend 'runtimepath' after start-up
  for _, problem in ipairs(settings.set(options or {})) do
    notify(problem)
  end
  server.reconfigure()
end

function M.ask(text)
  with_target(function(target)
    local list = target:is_blank() and "gallery" or "suggestions"
    require("codemend.panel").open(target, list, text or "")
  end)
end

function M.gallery(text)
  with_target(function(target)
    require("codemend.panel").open(target, "gallery", text or "")
  end)
end

function M.point(text)
  with_target(function(target)
    require("codemend.panel").open(target, "parts", text or "")
  end)
end

function M.preview()
  local preview = require("codemend.preview")
  if not preview.close() then
    with_target(preview.open)
  end
end

function M.forget()
  require("codemend.consent").forget()
  require("codemend.preview").close()
  notify("Every file will ask again before it runs.", vim.log.levels.INFO)
end

function M.restart()
  with_target(function()
    server.restart()
  end)
end

return M
