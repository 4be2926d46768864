--- Pictures as text: each cell is "▀", with one pixel as its colour and one as its background.

-- Every pair of colours takes a highlight group, and Neovim has room for about 19,000.
local MOST_PIXELS = { width = 160, height = 120 }

local M = {}

function M.wanted_pixels(columns, rows)
  return {
    width = math.min(columns, MOST_PIXELS.width),
    height = math.min(2 * rows, MOST_PIXELS.height),
  }
end

--- The nearest level in the colour cube of a 256-colour terminal.
local function level(value)
  return value < 48 and 0 or math.max(1, math.floor((value - 35) / 40))
end

local function color_at(rgb, width, x, y)
  local start = 3 * (y * width + x) + 1
  local red, green, blue = rgb:byte(start, start + 2)
  if red then
    return red * 0x10000 + green * 0x100 + blue,
      16 + 36 * level(red) + 6 * level(green) + level(blue)
  end
end

--- The lines that show `pixels` in the middle of a window. Their groups go into `namespace`.
function M.lines(pixels, namespace, columns, rows)
  local rgb, height = vim.base64.decode(pixels.rgb), math.ceil(pixels.height / 2)
  local margin = (" "):rep(math.floor((columns - pixels.width) / 2))
  local lines, groups, count = {}, {}, 0
  for row = 1, math.floor((rows - height) / 2) do
    lines[row] = ""
  end
  for row = 0, height - 1 do
    local line = { { margin } }
    for x = 0, pixels.width - 1 do
      local fg, ctermfg = color_at(rgb, pixels.width, x, 2 * row)
      local bg, ctermbg = color_at(rgb, pixels.width, x, 2 * row + 1)
      local pair = fg .. " " .. (bg or "")
      if not groups[pair] then
        count = count + 1
        groups[pair] = "CodeMendPixel" .. count
        local colors = { fg = fg, bg = bg, ctermfg = ctermfg, ctermbg = ctermbg }
        vim.api.nvim_set_hl(namespace, groups[pair], colors)
      end
      table.insert(line, { "▀", groups[pair] })
    end
    table.insert(lines, line)
  end
  return lines
end

return M
