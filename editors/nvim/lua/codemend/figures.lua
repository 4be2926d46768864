--- Shows a preview's pictures in a pane, with a part or the faults outlined.

local Channel = require("codemend.channel")

local FAULT_COLOR = "#e5484d"

local M = {}

function M.numbering(images, index)
  return #images > 1 and (", figure %d of %d"):format(index, #images) or ""
end

--- The outline of the faults in one picture, counted from 1.
function M.of_faults(faults, index)
  local outline = {}
  for _, fault in ipairs(faults) do
    for _, box in ipairs(fault.image + 1 == index and fault.boxes or {}) do
      local right, bottom = box.x + box.width, box.y + box.height
      table.insert(outline, { box.x, box.y, right, box.y, right, bottom, box.x, bottom })
    end
  end
  return outline[1] and { outline = outline, solid = true, color = FAULT_COLOR } or nil
end

---@param mark? { outline: number[][], solid: boolean, color: string? } which the server draws
function M.show(pane, target, image, mark)
  local subject = image and { image, mark and mark.outline }
  if subject and vim.deep_equal(pane.subject, subject) then
    return
  elseif not image then
    return pane:note("The script draws no figure.")
  elseif not (mark and pane.image) then
    pane:draw(image)
  end
  pane.subject = subject
  if mark then
    pane.outlines = pane.outlines
      or Channel.new(target.buffer, function(message)
        pane:note(message, "CodeMendWarning")
      end)
    local params = { data = image.data, pixels = pane:wanted_pixels() }
    params.outline, params.solid, params.color = mark.outline, mark.solid, mark.color
    pane.outlines:send("outline", params, function(outlined)
      pane:draw(outlined)
      pane.subject = subject
    end)
  end
end

return M
