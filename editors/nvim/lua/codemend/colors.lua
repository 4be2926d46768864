--- Highlight groups. All are defaults, which a colour scheme or the user may replace.

local LINKS = {
  CodeMendNormal = "Normal",
  CodeMendBorder = "NonText",
  CodeMendHeading = "Title",
  CodeMendDim = "Comment",
  CodeMendKey = "Special",
  CodeMendCode = "String",
  CodeMendActive = "Visual",
  CodeMendWarning = "DiagnosticWarn",
  CodeMendAdded = "Added",
  CodeMendRemoved = "Removed",
}
local AMBER = 0xffaa00
local SHARES_OF_AMBER = { CodeMendStrong = 0.46, CodeMendMedium = 0.22, CodeMendFaint = 0.1 }
local WITHOUT_TRUE_COLOR = {
  dark = { CodeMendStrong = 94, CodeMendMedium = 58, CodeMendFaint = 236 },
  light = { CodeMendStrong = 214, CodeMendMedium = 222, CodeMendFaint = 230 },
}

local M = {}

local function blend(base, tint, share)
  local color = 0
  for _, unit in ipairs({ 0x10000, 0x100, 1 }) do
    local from, to = math.floor(base / unit) % 256, math.floor(tint / unit) % 256
    color = color + unit * math.floor(from + (to - from) * share)
  end
  return color
end

function M.define()
  for group, link in pairs(LINKS) do
    vim.api.nvim_set_hl(0, group, { link = link, default = true })
  end
  local background = vim.api.nvim_get_hl(0, { name = "Normal", link = false }).bg
    or (vim.o.background == "dark" and 0x181818 or 0xffffff)
  for group, share in pairs(SHARES_OF_AMBER) do
    vim.api.nvim_set_hl(0, group, {
      bg = blend(background, AMBER, share),
      ctermbg = WITHOUT_TRUE_COLOR[vim.o.background][group],
      default = true,
    })
  end
end

return M
