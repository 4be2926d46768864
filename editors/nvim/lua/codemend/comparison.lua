--- The plot before and after an edit, or the question that must be answered first.

local Channel = require("codemend.channel")
local consent = require("codemend.consent")
local figures = require("codemend.figures")

local SETTLE_MS = 80

local Comparison = {}
Comparison.__index = Comparison

function Comparison.new(target, layout)
  local self = setmetatable({ target = target }, Comparison)
  self.before, self.after = unpack(layout:tile(1, 2))
  self.before:set_title("Before")
  self.after:set_title("After")
  self.channel = Channel.new(target.buffer, function(message)
    self.before:write({})
    self.after:set_title("After")
    self.after:note(message, "CodeMendWarning")
  end)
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

function Comparison:show(result)
  local index, differs = changed_figure(result)
  if result.before then
    figures.show(self.before, { images = result.before }, math.min(index, #result.before))
    figures.show(self.after, result, index)
  else
    figures.show(self.before, result, index)
    self.after:note("A suggestion's result shows here.")
  end
  local is_same = result.before and index > 0 and not (differs or result.error)
  self.after:set_title(
    "After" .. figures.numbering(result, index) .. (is_same and ": looks the same" or "")
  )
  self.after:set_hints({
    (self.after.image or self.before.image) and { "Ctrl-O", "full size" } or nil,
  })
end

--- Without an edit, draws the plot as it is.
function Comparison:draw(edit, on_drawn)
  if not consent.is_given(self.target:path()) then
    self.before:say({ "", unpack(consent.question(self.target:path(), "Ctrl-E")) })
    return self.after:note("\nSuggestions work without previews.")
  end
  if not self.before.image then
    self.before:note("Drawing…")
    self.after:write({})
  end
  self.after:set_title("After: drawing…", "CodeMendDim")
  self.channel:send("preview", {
    textDocument = self.target:document(),
    edit = edit,
    compare = edit ~= nil,
    pixels = self.before:wanted_pixels(),
  }, function(result)
    self:show(result)
    on_drawn()
  end, SETTLE_MS)
end

function Comparison:open_picture()
  (self.after.image and self.after or self.before):open_picture()
end

return Comparison
