--- A split that shows a buffer's plot, and redraws it when the buffer is saved.

local Pane = require("codemend.pane")
local Plot = require("codemend.plot")
local figures = require("codemend.figures")
local notes = require("codemend.notes")
local notify = require("codemend.notify")

local KEYS = { allow = "y", run = "x", yes = "Y", stop = "n", repair = "%d" }
local MOST_NOTE_LINES = 8

local M = {}

local Preview = {}
Preview.__index = Preview

--- The one that is open.
local current

function Preview:images()
  return self.plot.result and self.plot.result.images or {}
end

function Preview:set_title()
  local name = vim.fs.basename(self.target:path()):gsub("%%", "%%%%")
  local state = self.plot:is_drawing() and ": drawing…"
    or figures.numbering(self:images(), self.index)
  local keys = #self:images() > 1 and "Tab next  " or ""
  keys = keys .. (self.pane.image and "o full size  " or "") .. "q close "
  vim.wo[self.pane.window][0].winbar = (" %s%s%%=%%<%%#CodeMendDim#%s"):format(name, state, keys)
end

--- In a window of their own, since a kitty picture covers the whole of one.
function Preview:write_notes(lines)
  if not lines[1] then
    self.notes = self.notes and self.notes:close()
    return
  elseif not (self.notes and vim.api.nvim_win_is_valid(self.notes.window)) then
    self.notes = Pane.open("notes", { win = self.pane.window, split = "below", height = 1 })
    self:map_keys(self.notes)
  end
  self.notes:say(lines)
  local height = vim.api.nvim_win_text_height(self.notes.window, {}).all
  vim.api.nvim_win_set_height(self.notes.window, math.min(height, MOST_NOTE_LINES))
end

function Preview:show()
  local plot, instead = self.plot, notes.instead(self.plot, KEYS)
  self.index = math.max(1, math.min(self.index, #self:images()))
  if instead then
    self.pane:say(instead)
  elseif plot.result then
    local faults = figures.of_faults(plot:faults(), self.index)
    figures.show(self.pane, self.target, self:images()[self.index], faults)
  end
  if not plot:is_busy() or plot.real_run then -- or each redrawing would resize the picture twice
    self:write_notes(notes.beside(plot, KEYS))
  end
  self:set_title()
end

function Preview:draw()
  self.plot:draw({ pixels = self.pane:wanted_pixels(), study = "faults" })
  if not self.plot:is_allowed() then
    vim.api.nvim_set_current_win(self.pane.window)
  end
end

--- Half blocks are cut to size, but drawing them again would run code that the user has not saved.
function Preview:resize()
  local is_outgrown = not vim.deep_equal(self.plot.wanted.pixels, self.pane:wanted_pixels())
  if self.pane.image and is_outgrown and self.plot.study.revision == self.target:revision() then
    self:draw()
  end
end

function Preview:allow()
  if not self.plot:is_allowed() then
    self.plot:allow()
    self:draw()
    vim.fn.win_gotoid(self.target.window)
  end
end

function Preview:repair(number)
  local edit, revision = self.plot:repair(number)
  if edit then
    if self.target:apply(edit, revision) then
      notify("The code has changed since it was drawn, or is not modifiable.")
    end
    self:draw()
  end
end

function Preview:next_figure()
  if self.pane.image then
    self.index = self.index % #self:images() + 1
    self:show()
  end
end

function Preview:open_picture()
  self.pane:open_picture()
end

function Preview:map_keys(pane)
  local function map(key, action, ...)
    local arguments = { ... }
    vim.keymap.set("n", key, function()
      action(unpack(arguments))
    end, { buffer = pane.buffer, nowait = true })
  end
  map(KEYS.allow, self.allow, self)
  map(KEYS.run, Plot.run_for_real, self.plot)
  map(KEYS.yes, Plot.allow_for_real, self.plot)
  map(KEYS.stop, Plot.stop_real_run, self.plot)
  map("o", self.open_picture, self)
  map("<Tab>", self.next_figure, self)
  map("q", M.close)
  for number = 1, 9 do
    map(tostring(number), self.repair, self, number)
  end
end

function Preview:listen()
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
  current.plot = Plot.new(target)
  current.plot.on_change = function()
    current:show()
  end
  current:map_keys(pane)
  current:listen()
  current:draw()
end

---@return boolean whether one was open
function M.close()
  local preview = current
  if preview then
    current = nil
    vim.api.nvim_del_augroup_by_id(preview.group)
    preview.plot:close()
    preview:write_notes({})
    preview.pane:close()
  end
  return preview ~= nil
end

return M
