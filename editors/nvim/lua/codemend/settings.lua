--- The user's settings, checked.

local function is_text(value)
  return type(value) == "string" and value ~= ""
end

local function are_texts(value)
  return vim.islist(value) and vim.iter(value):all(is_text)
end

local function one_of(...)
  local choices = { ... }
  return function(value)
    return vim.list_contains(choices, value)
  end
end

local SETTINGS = {
  server = { default = "codemend", accepts = is_text, wants = "the path of the codemend program" },
  interpreter = { accepts = is_text, wants = "the path or name of a Python" },
  rows = { default = 5, accepts = one_of(unpack(vim.fn.range(1, 20))), wants = "from 1 to 20" },
  check = { default = true, accepts = one_of(true, false), wants = "true or false" },
  ignore = { default = {}, accepts = are_texts, wants = "a list of checks' names" },
  pictures = {
    default = "auto",
    accepts = one_of("auto", "kitty", "blocks"),
    wants = '"auto", "kitty" or "blocks"',
  },
}

local M = {}

--- Replaces the settings. A wrong one keeps its default.
---@return string[] problems
function M.set(options)
  M.current, M.problems = {}, {}
  for name, setting in pairs(SETTINGS) do
    M.current[name] = setting.default
  end
  for name, value in vim.spairs(options) do
    local setting = SETTINGS[name]
    if not setting then
      local names = table.concat(vim.fn.sort(vim.tbl_keys(SETTINGS)), ", ")
      table.insert(M.problems, ("There is no setting `%s`, only %s."):format(name, names))
    elseif not setting.accepts(value) then
      table.insert(M.problems, ("`%s` must be %s."):format(name, setting.wants))
    elseif is_text(value) and vim.startswith(value, "~") then
      M.current[name] = vim.fs.normalize(value)
    else
      M.current[name] = value
    end
  end
  return M.problems
end

function M.for_server()
  return { interpreter = M.current.interpreter or vim.NIL, ignore = M.current.ignore }
end

M.set({})

return M
