--- The panel's windows: the request, its list and details under the code, and pictures beside it.

local Pane = require("codemend.pane")
local settings = require("codemend.settings")

local SMALLEST = { columns = 60, lines = 20 }
local SMALLEST_TILE = { width = 28, height = 10 }
local BOX_BORDER = { "╭", "─", "╮", "│", "┤", "─", "├", "│" }
local LIST_BORDER = { "", "", "", "│", "╯", "─", "╰", "│" }

local Layout = {}
Layout.__index = Layout

--- A floating pane, measured with its border.
local function framed(name, area, border)
  return Pane.open(name, {
    relative = "editor",
    row = area.row,
    col = area.col,
    width = area.width - 2,
    height = area.height - (border == LIST_BORDER and 1 or 2),
    border = border or "rounded",
    focusable = name == "box",
  })
end

---@return string? reason why there is no room
function Layout.obstacle()
  if vim.o.columns < SMALLEST.columns or vim.o.lines < SMALLEST.lines then
    return ("The screen must have %d columns and %d lines."):format(
      SMALLEST.columns,
      SMALLEST.lines
    )
  end
end

function Layout.open()
  local self = setmetatable({ sizes = vim.fn.winrestcmd(), tiles = {} }, Layout)
  self.screen = { vim.o.columns, vim.o.lines }
  local bottom = vim.o.lines - vim.o.cmdheight
  local width = math.floor(vim.o.columns * 0.6)
  local rows = math.min(settings.current.rows, bottom - 14)
  local details = math.max(5, math.min(math.floor((bottom - rows) * 0.33), 14))
  local top = bottom - details - rows - 4

  -- Empty splits behind the floats keep the code from being covered.
  self.backdrops = {
    Pane.open("backdrop", { win = -1, split = "below", height = bottom - top - 1 }),
    Pane.open("backdrop", { win = -1, split = "right", width = vim.o.columns - width - 1 }),
  }
  vim.api.nvim_win_set_height(self.backdrops[1].window, bottom - top - 1)
  local side_top = vim.api.nvim_win_get_position(self.backdrops[2].window)[1]
  self.side =
    { row = side_top, col = width, width = vim.o.columns - width, height = bottom - side_top }

  local function strip(row, height)
    return { row = row, col = 0, width = width, height = height }
  end
  self.box = framed("box", strip(top, 3), BOX_BORDER)
  self.list = framed("list", strip(top + 3, rows + 1), LIST_BORDER)
  self.details = framed("details", strip(bottom - details, details))
  return self
end

--- Divides the side into a grid of panes, in place of those that were there.
function Layout:tile(across, down)
  vim.iter(self.tiles):each(Pane.close)
  self.tiles = {}
  local function part(start, length, index, count)
    local from = math.floor(length * index / count)
    return start + from, math.floor(length * (index + 1) / count) - from
  end
  for index = 0, across * down - 1 do
    local area, side = {}, self.side
    area.row, area.height = part(side.row, side.height, math.floor(index / across), down)
    area.col, area.width = part(side.col, side.width, index % across, across)
    table.insert(self.tiles, framed("tile" .. index + 1, area))
  end
  return self.tiles
end

function Layout:tile_for_thumbnails()
  local across = self.side.width >= 2 * SMALLEST_TILE.width and 2 or 1
  return self:tile(
    across,
    math.max(1, math.min(3, math.floor(self.side.height / SMALLEST_TILE.height)))
  )
end

--- Anywhere but on the user's own windows.
function Layout:is_under_mouse()
  local mouse = vim.fn.getmousepos()
  local top = vim.api.nvim_win_get_config(self.box.window).row
  return mouse.screenrow > top or mouse.screencol > self.side.col
end

function Layout:close()
  for _, panes in ipairs({ { self.box, self.list, self.details }, self.tiles, self.backdrops }) do
    vim.iter(panes):each(Pane.close)
  end
  if vim.deep_equal(self.screen, { vim.o.columns, vim.o.lines }) then
    vim.cmd(self.sizes)
  end
end

return Layout
