--- A suggestion's remarks, diff and documentation, as styled lines.

local SIGNS = { ["+"] = "CodeMendAdded", ["-"] = "CodeMendRemoved" }

local M = {}

local function diff_lines(diff)
  local lines = {}
  for line in vim.gsplit(diff, "\n") do
    local sign = line:sub(1, 1)
    if SIGNS[sign] then
      table.insert(lines, { { sign .. " " .. line:sub(2), SIGNS[sign] } })
    end
  end
  return lines
end

local function markdown_lines(markdown)
  local lines, is_fenced = {}, false
  for line in vim.gsplit(markdown, "\n", { trimempty = true }) do
    if line:match("^%s*```") then
      is_fenced = not is_fenced
    elseif is_fenced then
      table.insert(lines, { { line, "CodeMendCode" } })
    else
      local pieces = {}
      for index, text in ipairs(vim.split(line, "`+")) do
        local prose = text:gsub("%*%*", ""):gsub("\\(%p)", "%1")
        pieces[index] = index % 2 == 0 and { text, "CodeMendCode" } or { prose }
      end
      table.insert(lines, pieces)
    end
  end
  return lines
end

local function facts(row, documentation)
  local pieces = {}
  for _, fact in ipairs({ { "Now", row.current }, { "Default", documentation.default } }) do
    if fact[2] then
      vim.list_extend(
        pieces,
        { { fact[1] .. " ", "CodeMendDim" }, { fact[2] .. "   ", "CodeMendCode" } }
      )
    end
  end
  for index, value in ipairs(vim.list_slice(documentation.values, 1, 5)) do
    table.insert(pieces, { index == 1 and "Common " or ", ", "CodeMendDim" })
    table.insert(pieces, { value.code, "CodeMendCode" })
  end
  return pieces
end

--- What the user should know before applying it.
local function remarks(row)
  local lines = {}
  local function warn(text, group)
    table.insert(lines, { { text, group or "CodeMendWarning" } })
  end
  if row.unread[1] then
    warn(("Does not do “%s”."):format(table.concat(row.unread, "”, “")))
  end
  if row.is_guess then
    warn("This is a guess.")
  end
  if row.note then
    warn(row.note, row.check == "verified" and "CodeMendDim" or nil)
  end
  if row.data then
    warn(
      ("From %s: %s"):format(row.data.table, table.concat(row.data.columns, ", ")),
      "CodeMendDim"
    )
  end
  return lines
end

--- Either part may be missing, since the two answers come separately.
function M.lines(row, diff, documentation)
  local lines = vim.list_extend(remarks(row), diff_lines(diff or ""))
  if documentation then
    local text = documentation.documentation ~= "" and documentation.documentation
      or documentation.summary
    local known = facts(row, documentation)
    vim.list_extend(lines, #known > 0 and { "", known, "" } or { "" })
    vim.list_extend(lines, markdown_lines(text))
  end
  return lines
end

return M
