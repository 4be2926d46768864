--- A window of CodeMend's own, which shows styled text or a picture.

local blocks = require("codemend.blocks")
local kitty = require("codemend.kitty")
local notify = require("codemend.notify")

---@alias codemend.Line string|{ [1]: string, [2]: string? }[] text, or pieces with their groups

local Pane = {}
Pane.__index = Pane

local function width_of(pieces)
  return vim.iter(pieces):fold(0, function(sum, piece)
    return sum + vim.fn.strdisplaywidth(piece[1])
  end)
end

---@param config vim.api.keyset.win_config
function Pane.open(name, config)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].undolevels = -1
  local window = vim.api.nvim_open_win(
    buffer,
    false,
    vim.tbl_extend("keep", config, {
      style = "minimal",
    })
  )
  local options = vim.wo[window][0]
  options.wrap, options.linebreak, options.breakindent = true, true, true
  options.scrolloff, options.winblend, options.foldenable = 0, 0, false
  options.showbreak = "NONE"

  -- Each pane has its own colours, so that pictures can share the names of their groups.
  local namespace = vim.api.nvim_create_namespace("codemend." .. name)
  vim.api.nvim_set_hl(namespace, "NormalFloat", { link = "CodeMendNormal" })
  vim.api.nvim_win_set_hl_ns(window, namespace)
  local self = setmetatable({ buffer = buffer, window = window, namespace = namespace }, Pane)
  self:set_border("CodeMendBorder")
  return self
end

function Pane:set_border(group)
  vim.api.nvim_set_hl(self.namespace, "FloatBorder", { link = group })
end

function Pane:size()
  local info = vim.fn.getwininfo(self.window)[1]
  return info.width, info.height
end

--- Which of its lines the mouse is on, from 1, if it is on this floating pane.
function Pane:line_under_mouse()
  local mouse, config = vim.fn.getmousepos(), vim.api.nvim_win_get_config(self.window)
  local line = mouse.screenrow - config.row - (config.border[2] == "" and 0 or 1)
  local column = mouse.screencol - config.col - 1
  return line >= 1 and line <= config.height and column >= 1 and column <= config.width and line
end

function Pane:set_title(title, group)
  local pieces = title == "" and "" or { { (" %s "):format(title), group or "CodeMendHeading" } }
  vim.api.nvim_win_set_config(self.window, { title = pieces })
end

--- Lists as many of `hints`, each a key and what it does, as fit in the lower border.
function Pane:set_hints(hints)
  local pieces = {}
  for _, hint in ipairs(hints) do
    local next_hint =
      { { " " .. hint[1], "CodeMendKey" }, { " " .. hint[2] .. " ", "CodeMendDim" } }
    if width_of(pieces) + width_of(next_hint) <= self:size() then
      vim.list_extend(pieces, next_hint)
    end
  end
  vim.api.nvim_win_set_config(self.window, {
    footer = #pieces > 0 and pieces or "",
    footer_pos = "right",
  })
end

function Pane:erase_picture()
  kitty.remove(self.window)
  self.image, self.subject = nil, nil
  if self.outlines then -- see figures.lua
    self.outlines:cancel()
  end
end

---@param lines codemend.Line[]
function Pane:write(lines)
  self:erase_picture()
  local texts, marks = {}, {}
  for row, line in ipairs(lines) do
    local parts, column = {}, 0
    for _, piece in ipairs(type(line) == "string" and { { line } } or line) do
      table.insert(parts, (piece[1]:gsub("[\r\n]", " ")))
      if piece[2] then
        table.insert(
          marks,
          { row - 1, column, { end_col = column + #piece[1], hl_group = piece[2] } }
        )
      end
      column = column + #piece[1]
    end
    texts[row] = table.concat(parts)
  end
  vim.bo[self.buffer].modifiable = true
  vim.api.nvim_buf_clear_namespace(self.buffer, self.namespace, 0, -1)
  vim.api.nvim_buf_set_lines(self.buffer, 0, -1, false, texts)
  vim.bo[self.buffer].modifiable = false
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(self.buffer, self.namespace, unpack(mark))
  end
  vim.api.nvim_win_set_cursor(self.window, { 1, 0 })
end

--- Writes text with a margin, which wrapped lines keep.
---@param lines codemend.Line[]
function Pane:say(lines)
  self:write(vim.tbl_map(function(line)
    return type(line) == "string" and " " .. line or { { " " }, unpack(line) }
  end, lines))
end

function Pane:note(message, group)
  self:say(vim.tbl_map(function(line)
    return { { line, group or "CodeMendDim" } }
  end, vim.split(message, "\n")))
end

--- What to ask the server for, so that `draw` can show the answer.
function Pane:wanted_pixels()
  return not kitty.is_in_use() and blocks.wanted_pixels(self:size()) or nil
end

function Pane:draw(image)
  if image.pixels then
    self:write(blocks.lines(image.pixels, self.namespace, self:size()))
  else
    self:write({})
    kitty.show(self.window, image.data)
  end
  self.image = image
end

--- Shows the picture at full size, in the system's viewer.
function Pane:open_picture()
  if self.image then
    local path = vim.fn.tempname() .. ".png"
    local file = assert(io.open(path, "wb"))
    file:write(vim.base64.decode(self.image.data))
    file:close()
    if not vim.ui.open(path) then
      notify("Found no image viewer. The picture is in " .. path)
    end
  end
end

function Pane:scroll(keys)
  vim.api.nvim_win_call(self.window, function()
    vim.cmd.normal({ vim.keycode(keys), bang = true })
  end)
end

function Pane:close()
  self:erase_picture()
  if vim.api.nvim_buf_is_valid(self.buffer) then
    vim.api.nvim_buf_delete(self.buffer, { force = true })
  end
end

return Pane
