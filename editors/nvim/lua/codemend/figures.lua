--- Shows the result of a preview in a pane.

local M = {}

function M.numbering(result, index)
  return #result.images > 1 and (", figure %d of %d"):format(index, #result.images) or ""
end

function M.show(pane, result, index)
  local failure = result.error
  if failure then
    local place = failure.line and ("Line %d: "):format(failure.line) or ""
    pane:note(place .. failure.message, "CodeMendWarning")
  elseif result.images[index] then
    pane:draw(result.images[index])
  else
    pane:note("The script draws no figure.")
  end
end

return M
