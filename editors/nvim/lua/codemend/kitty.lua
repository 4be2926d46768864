--- Pictures over windows, by the kitty graphics protocol.

local settings = require("codemend.settings")

local CHUNK = 4096
local CELL_SHAPE = 2.1 -- a usual cell's height over its width

local M = {}

--- By window: the base64 PNG `data`, and the `area` where it was last painted.
local shown = {}

function M.is_in_use()
  if settings.current.pictures ~= "auto" then
    return settings.current.pictures == "kitty"
  end
  local ui, env = vim.api.nvim_list_uis()[1], vim.env
  local is_wrapped = env.TMUX or env.STY or env.ZELLIJ or env.NVIM
  local is_able = env.TERM == "xterm-kitty" or env.TERM == "xterm-ghostty"
  return ui ~= nil and ui.stdout_tty and is_able and not is_wrapped
end

-- Standard error does not block, so Neovim's own drawing could get into the middle of a write.
local terminal

local function send(bytes)
  if vim.api.nvim_ui_send then
    vim.api.nvim_ui_send(bytes)
  else
    terminal = terminal or vim.uv.fs_open("/dev/stderr", "a", 0) or 2
    vim.uv.fs_write(terminal, bytes)
  end
end

local function command(keys, payload)
  return ("\27_Gq=2,%s;%s\27\\"):format(keys, payload or "")
end

local function png_shape(data)
  local header = vim.base64.decode(data:sub(1, 32))
  local function number(start)
    local high, middle, low = header:byte(start + 1, start + 3)
    return high * 0x10000 + middle * 0x100 + low
  end
  return number(17) / number(21)
end

local function erase(window)
  send(command("a=d,d=I,i=" .. window))
end

local function area_of(window)
  local info = vim.fn.getwininfo(window)[1]
  if info and info.tabnr == vim.fn.tabpagenr() then
    local border = vim.api.nvim_win_get_config(window).border
    local margin = type(border) == "table" and 1 or 0
    local row, column = info.winrow + info.winbar + margin, info.wincol + margin
    return { row = row, column = column, width = info.width, height = info.height }
  end
end

local function overlap(one, other)
  return one.row < other.row + other.height
    and other.row < one.row + one.height
    and one.column < other.column + other.width
    and other.column < one.column + one.width
end

--- The terminal paints a picture over all text, so it gives way to any float that reaches it.
local function free_area(window)
  local area = area_of(window)
  local is_covered = area
    and vim.iter(vim.api.nvim_tabpage_list_wins(0)):any(function(other)
      local config = vim.api.nvim_win_get_config(other)
      local is_float = other ~= window and config.relative ~= "" and not config.hide
      return is_float and overlap(area, area_of(other))
    end)
  return not is_covered and area or nil
end

local function paint(window, data, area)
  for start = 1, #data, CHUNK do
    local first = start == 1 and ("a=t,f=100,i=%d,"):format(window) or ""
    local more = start + CHUNK <= #data and 1 or 0
    send(command(first .. "m=" .. more, data:sub(start, start + CHUNK - 1)))
  end

  local shape = png_shape(data) * CELL_SHAPE
  local rows = math.max(1, math.min(area.height, math.floor(area.width / shape + 0.5)))
  local columns = math.max(1, math.min(area.width, math.floor(rows * shape + 0.5)))
  local row = area.row + math.floor((area.height - rows) / 2)
  local column = area.column + math.floor((area.width - columns) / 2)
  local placement = command(("a=p,i=%d,c=%d,r=%d,C=1"):format(window, columns, rows))
  -- Neovim's cursor is saved, and put back.
  send(("\0277\27[%d;%dH%s\0278"):format(row, column, placement))
end

local function update()
  for window, picture in pairs(shown) do
    local area = free_area(window)
    if not vim.deep_equal(area, picture.area) then
      picture.area = area
      erase(window)
      if area then
        paint(window, picture.data, area)
      end
    end
  end
end

--- Waits for Neovim to draw, since that may move windows and clear the screen.
local function update_soon()
  if next(shown) then
    vim.defer_fn(update, 10)
  end
end

function M.show(window, data)
  shown[window] = { data = data }
  update_soon()
end

function M.remove(window)
  if shown[window] then
    shown[window] = nil
    erase(window)
  end
end

local group = vim.api.nvim_create_augroup("codemend.kitty", {})
vim.api.nvim_create_autocmd({ "WinNew", "WinClosed", "WinResized", "TabEnter", "CursorMoved" }, {
  group = group,
  callback = update_soon,
})
vim.api.nvim_create_autocmd({ "VimResized", "VimResume", "ColorScheme" }, {
  group = group,
  callback = function()
    for _, picture in pairs(shown) do
      picture.area = {} -- the screen was cleared, and the picture with it
    end
    update_soon()
  end,
})

return M
