--- A suggestion's diff and documentation, as styled lines.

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

--- Either part may be missing, since the two answers come separately.
function M.lines(row, diff, documentation)
  local lines = diff_lines(diff or "")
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
