--- The figure's parts as a list. The active one is outlined, and its code lights up.

local figures = require("codemend.figures")
local notes = require("codemend.notes")
local rows = require("codemend.rows")

local Parts = { placeholder = "Step through the figure's parts, or name one" }
Parts.__index = Parts

function Parts.new(panel)
  local self = setmetatable({ panel = panel, plot = panel.plot, layout = panel.layout }, Parts)
  self.rows, self.active, self.text = {}, 1, ""
  self.pane = panel.layout:tile(1, 1)[1]
  self.layout.details:set_hints({ { "Ctrl-T", "suggestions" } })
  self.plot.on_change = function()
    self:list(self.rows[self.active])
    panel:listed()
  end
  self:refresh()
  return self
end

function Parts:is_waiting()
  return self.plot:is_busy()
end

function Parts:refresh()
  self.plot:draw({ pixels = self.pane:wanted_pixels(), study = "parts" })
end

function Parts:search(text)
  self.text = text
  self:list()
end

--- `self.parent` is the part whose members are listed. The server counts parts from 0.
function Parts:list(wanted)
  local parts, words = self.plot.study.parts or {}, vim.split(self.text:lower(), "%s+")
  local owners, active = {}, 1
  for _, part in ipairs(parts) do
    owners[part.parent or -1] = true
  end
  self.rows = {}
  for index, part in ipairs(parts) do
    local is_named = vim.iter(words):all(function(word)
      return part.name:lower():find(word, 1, true) ~= nil
    end)
    if is_named and (part.parent == self.parent or (self.text ~= "" and not self.parent)) then
      local row = { title = part.name, code = part.code, part = part, number = index - 1 }
      row.hasLayer = owners[row.number]
      table.insert(self.rows, row)
      active = wanted and wanted.number == row.number and #self.rows or active
    end
  end
  local owner = self.parent and parts[self.parent + 1]
  self.layout.box:set_title("CodeMend › " .. (owner and owner.name or "Parts"))
  self:select(active)
end

function Parts:select(index)
  self.active = index
  local row, target, list = self.rows[index], self.panel.target, self.layout.list
  local part = row and row.part
  local hints = { { "Ctrl-T", "cancel" } }
  if row then
    rows.draw(list, self.rows, index)
    table.insert(hints, 1, { "Enter", "take as the target" })
    table.insert(hints, 2, row.hasLayer and { "Tab", "its members" } or { "↑↓", "choose" })
  elseif self.plot.study.parts then
    list:note("No part has that name.")
  else
    list:note("The parts are listed once a figure is drawn.")
  end
  list:set_hints(hints)
  target:point_at(part and part.range)

  local result, instead = self.plot.result, notes.instead(self.plot, self.panel.KEYS)
  local images = result and (result.before or result.images)
  self.pane:set_title(part and part.name or "")
  if instead then
    self.pane:say(instead)
  elseif self.plot:is_drawing() then
    self.pane:note("Drawing…")
  elseif images then
    figures.show(self.pane, target, images[part and part.image + 1 or #images], part)
  end
  self.pane:set_hints({ self.pane.subject and { "Ctrl-O", "full size" } or nil })
end

function Parts:move(by)
  if self.rows[self.active + by] then
    self:select(self.active + by)
  end
end

function Parts:deeper()
  local row = self.rows[self.active]
  if row and row.hasLayer then
    self.parent = row.number
    self:list()
  end
end

function Parts:back()
  local left = self.parent
  if left then
    self.parent = nil
    self:list({ number = left })
  end
end

function Parts:accept()
  local row = self.rows[self.active]
  if row then
    self.panel:start("suggestions", row.part)
  end
end

function Parts:open_picture()
  self.pane:open_picture()
end

function Parts:close()
  self.plot:close()
  self.panel.target:point_at(nil)
end

return Parts
