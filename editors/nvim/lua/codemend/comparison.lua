--- The plot before and after an edit, or the question that must be answered first.

local figures = require("codemend.figures")
local notes = require("codemend.notes")

local Comparison = {}
Comparison.__index = Comparison

function Comparison.new(panel)
  local self = setmetatable({ panel = panel }, Comparison)
  self.before, self.after = unpack(panel.layout:tile(1, 2))
  self.before:set_title("Before")
  return self
end

--- The figure that the edit changes, or else the last.
local function changed_figure(result)
  for index, image in ipairs(result.before and result.images or {}) do
    if image.data ~= vim.tbl_get(result.before, index, "data") then
      return index, true
    end
  end
  return #result.images, false
end

---@param part? table the target, which is outlined
function Comparison:show(part)
  local plot, target = self.panel.plot, self.panel.target
  local result, instead = plot.result, notes.instead(plot, self.panel.KEYS)
  if not plot:is_allowed() then
    self.before:say(instead)
    self.after:set_title("After")
    return self.after:note("\nSuggestions work without previews.")
  elseif not result then
    self.before:note("Drawing…")
    self.after:set_title("After: drawing…", "CodeMendDim")
    return self.after:write({})
  end

  local index, differs = changed_figure(result)
  local unedited, faults = result.before or result.images, plot:faults()
  local marked = part or faults[1]
  local shown = math.min(marked and marked.image + 1 or math.max(index, 1), #unedited)
  figures.show(self.before, target, unedited[shown], part or figures.of_faults(faults, shown))
  if instead then
    self.after:say(instead)
  elseif result.before then
    figures.show(self.after, target, result.images[index])
  else
    self.after:note("A suggestion's result shows here.")
  end

  local is_same = result.before and index > 0 and not (differs or result.error)
  local state = is_same and ": looks the same" or ""
  if plot:is_drawing() then
    self.after:set_title("After: drawing…", "CodeMendDim")
  else
    self.after:set_title("After" .. figures.numbering(result.images, index) .. state)
  end
  self.before:set_hints({ self.before.image and { "Ctrl-T", "point" } or nil })
  self.after:set_hints({
    (self.after.image or self.before.image) and { "Ctrl-O", "full size" } or nil,
  })
end

function Comparison:open_picture()
  (self.after.image and self.after or self.before):open_picture()
end

return Comparison
