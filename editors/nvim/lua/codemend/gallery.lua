--- Examples that fit a request, with thumbnails and the active one's code.

local Channel = require("codemend.channel")
local rows = require("codemend.rows")

local SETTLE_MS = 120

local Gallery = { placeholder = "Describe a plot, such as: scatter plot" }
Gallery.__index = Gallery

function Gallery.new(panel)
  local target, layout = panel.target, panel.layout
  local self = setmetatable({ panel = panel, target = target, layout = layout }, Gallery)
  self.examples, self.active = {}, 1
  self.queries = Channel.new(target.buffer, function(message)
    self:show({}, message)
  end)
  self.tiles = vim.tbl_map(function(pane)
    local channel = Channel.new(target.buffer, function(message)
      pane:note(message, "CodeMendWarning")
    end)
    return { pane = pane, channel = channel }
  end, layout:tile_for_thumbnails())
  vim.bo[layout.details.buffer].syntax = "python"
  layout.box:set_title("CodeMend › Gallery")
  layout.list:set_hints({ { "Enter", "insert" }, { "↑↓", "choose" }, { "Esc", "close" } })
  layout.details:set_hints({ { "Ctrl-F/B", "scroll" }, { "Ctrl-G", "suggestions" } })
  return self
end

function Gallery:is_waiting()
  return self.queries.pending ~= nil
end

function Gallery:search(text)
  self.queries:send("gallery", { query = text }, function(result)
    self:show(result.examples, result.message or "")
  end)
end

function Gallery:show(examples, if_none)
  self.examples = examples
  self:select(1)
  if not examples[1] then
    self.layout.list:note(if_none)
    self.layout.details:write({})
  end
  self.panel:listed()
end

local function fill(tile, example, is_active)
  local pane, id = tile.pane, example and example.id
  local title = example and vim.trim(rows.fit(example.title, pane:size() - 2)) or ""
  pane:set_title(title, is_active and "CodeMendHeading" or "CodeMendDim")
  pane:set_hints({ is_active and { "Ctrl-O", "full size" } or nil })
  pane:set_border(is_active and "CodeMendKey" or "CodeMendBorder")
  if tile.id == id then
    return
  end
  tile.id = id
  tile.channel:cancel()
  local needs = example and example.needs[1] and "Needs " .. table.concat(example.needs, " and ")
  pane:note(needs or id and "Drawing…" or "")
  if id and not needs then
    tile.channel:send(
      "gallery/thumbnail",
      { id = id, pixels = pane:wanted_pixels() },
      function(image)
        pane:draw(image)
      end,
      SETTLE_MS
    )
  end
end

function Gallery:select(index)
  self.active = index
  local first = index - (index - 1) % #self.tiles
  for place, tile in ipairs(self.tiles) do
    local example = self.examples[first + place - 1]
    fill(tile, example, example and example == self.examples[index])
  end
  if self.examples[index] then
    local list = vim.tbl_map(function(example)
      return { title = example.title, code = example.element }
    end, self.examples)
    rows.draw(self.layout.list, list, index)
    self.layout.details:say(vim.split(self.examples[index].code, "\n", { trimempty = true }))
  end
end

function Gallery:move(by)
  if self.examples[self.active + by] then
    self:select(self.active + by)
  end
end

function Gallery:accept()
  local example, revision = self.examples[self.active], self.target:revision()
  if example then
    self.queries:send("gallery/insert", self.target:at_cursor({ id = example.id }), function(result)
      self.panel:apply(result.edit, revision)
      self.panel:listed()
    end)
  end
end

function Gallery:open_picture()
  self.tiles[(self.active - 1) % #self.tiles + 1].pane:open_picture()
end

function Gallery:close()
  self.queries:cancel()
  for _, tile in ipairs(self.tiles) do
    tile.channel:cancel()
  end
  vim.bo[self.layout.details.buffer].syntax = ""
end

return Gallery
