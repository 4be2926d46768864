--- A split that shows a buffer's plot, and redraws it when the buffer is saved.

local Channel = require("codemend.channel")
local Pane = require("codemend.pane")
local consent = require("codemend.consent")
local figures = require("codemend.figures")

local M = {}

local Preview = {}
Preview.__index = Preview

--- The one that is open.
local current

function Preview:set_title(state)
  local name = vim.fs.basename(self.target:path()):gsub("%%", "%%%%")
  local keys = self.result and #self.result.images > 1 and "Tab next  " or ""
  keys = keys .. (self.pane.image and "o full size  " or "") .. "q close "
  vim.wo[self.pane.window][0].winbar = (" %s%s%%=%%<%%#CodeMendDim#%s"):format(name, state, keys)
end

function Preview:show(index)
  self.index = index
  figures.show(self.pane, self.result, index)
  self:set_title(figures.numbering(self.result, index))
end

function Preview:draw()
  if not consent.is_given(self.target:path()) then
    self:set_title("")
    self.pane:say({ "", unpack(consent.question(self.target:path(), "y")) })
    return vim.api.nvim_set_current_win(self.pane.window)
  end
  self:set_title(": drawing…")
  self.pixels = self.pane:wanted_pixels()
  local params = { textDocument = self.target:document(), pixels = self.pixels }
  self.channel:send("preview", params, function(result)
    self.result = result
    self:show(math.max(1, math.min(self.index, #result.images)))
  end)
end

--- Half blocks are cut to size, but drawing them again would run code that the user has not saved.
function Preview:resize()
  local is_outgrown = not vim.deep_equal(self.pixels, self.pane:wanted_pixels())
  if self.pane.image and is_outgrown and not vim.bo[self.target.buffer].modified then
    self:draw()
  end
end

function Preview:allow()
  consent.give(self.target:path())
  self:draw()
  vim.fn.win_gotoid(self.target.window)
end

function Preview:next_figure()
  if self.pane.image then
    self:show(self.index % #self.result.images + 1)
  end
end

function Preview:open_picture()
  self.pane:open_picture()
end

function Preview:listen()
  for key, action in pairs({
    y = self.allow,
    o = self.open_picture,
    ["<Tab>"] = self.next_figure,
    q = M.close,
  }) do
    vim.keymap.set("n", key, function()
      action(self)
    end, { buffer = self.pane.buffer, nowait = true })
  end
  self.group = vim.api.nvim_create_augroup("codemend.preview", {})
  local function on(event, buffer, action)
    local callback = vim.schedule_wrap(function()
      if current == self then
        action(self)
      end
    end)
    vim.api.nvim_create_autocmd(event, { group = self.group, buffer = buffer, callback = callback })
  end
  on("BufWipeout", self.pane.buffer, M.close)
  on("BufUnload", self.target.buffer, M.close)
  on("BufWritePost", self.target.buffer, self.draw)
  on("WinResized", nil, self.resize)
  -- At once, so that :quit on the code does not leave the plot as the last window.
  local on_quit = { group = self.group, buffer = self.target.buffer, callback = M.close }
  vim.api.nvim_create_autocmd("QuitPre", on_quit)
end

function M.open(target)
  local width = math.floor(vim.o.columns * 0.4)
  local pane = Pane.open("preview", { win = -1, split = "right", width = width })
  vim.api.nvim_buf_set_name(pane.buffer, "CodeMend preview")
  vim.wo[pane.window][0].winfixwidth = true
  vim.wo[pane.window][0].winfixbuf = true
  current = setmetatable({ target = target, pane = pane, index = 1 }, Preview)
  current.channel = Channel.new(target.buffer, function(message)
    pane:note(message, "CodeMendWarning")
    current:set_title("")
  end)
  current:listen()
  current:draw()
end

---@return boolean whether one was open
function M.close()
  local preview = current
  if preview then
    current = nil
    vim.api.nvim_del_augroup_by_id(preview.group)
    preview.channel:cancel()
    preview.pane:close()
  end
  return preview ~= nil
end

return M
