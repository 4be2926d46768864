--- Draws a list: each row's title, the code that it writes, and remarks at the right.

local VERDICTS =
  { unchanged = "no effect", raises = "fails", worse = "harder to read", unmet = "not met" }

local M = {}

local width_of = vim.fn.strdisplaywidth

--- `text`, cut or padded to exactly `width` cells.
function M.fit(text, width)
  if width_of(text) > width then
    text = vim.fn.strcharpart(text, 0, width)
    while text ~= "" and width_of(text) >= width do
      text = vim.fn.strcharpart(text, 0, vim.fn.strchars(text) - 1)
    end
    text = width > 0 and text .. "…" or ""
  end
  return text .. (" "):rep(width - width_of(text))
end

local function remark(row)
  if VERDICTS[row.check] then
    return { " " .. VERDICTS[row.check], "CodeMendWarning" }
  elseif row.unread and row.unread[1] then
    return { " in part", "CodeMendWarning" }
  elseif row.is_guess then
    return { " guess", "CodeMendDim" }
  elseif row.check == "verified" then
    return { " verified", "CodeMendAdded" }
  elseif row.kind == "value" and row.count > 0 then
    return { (" %d %s"):format(row.count, row.count == 1 and "use" or "uses"), "CodeMendDim" }
  end
  return { "" }
end

--- The first row of the page that holds the active one.
function M.first(pane, active)
  return active - (active - 1) % select(2, pane:size())
end

--- Shows the page of `rows` that holds the active one.
function M.draw(pane, rows, active)
  local width, height = pane:size()
  local first = M.first(pane, active)
  local page = vim.list_slice(rows, first, first + height - 1)
  local title_width, code_width, note_width = 0, 0, 0
  for _, row in ipairs(page) do
    title_width = math.max(title_width, width_of(row.title))
    code_width = math.max(code_width, width_of(row.code))
    note_width = math.max(note_width, width_of(remark(row)[1]))
  end
  local room = width - 8
  title_width = math.min(title_width, math.max(math.floor(room * 0.6), room - code_width))
  title_width = math.min(title_width, room - note_width)

  local lines = {}
  for index, row in ipairs(page) do
    local note = remark(row)
    lines[index] = {
      { first + index - 1 == active and " ▌ " or "   ", "CodeMendKey" },
      { M.fit(row.title, title_width) .. "  ", row.is_guess and "CodeMendDim" or nil },
      { M.fit(row.code, room - title_width - width_of(note[1])), "CodeMendCode" },
      note,
      { row.hasLayer and " › " or "   ", "CodeMendKey" },
    }
  end
  pane:write(lines)
  vim.api.nvim_buf_set_extmark(pane.buffer, pane.namespace, active - first, 0, {
    line_hl_group = "CodeMendActive",
  })
end

return M
