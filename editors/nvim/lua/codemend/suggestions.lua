--- The ranked edits for a request, with the diff, plot and documentation of the active one.

local Channel = require("codemend.channel")
local Comparison = require("codemend.comparison")
local details = require("codemend.details")
local notes = require("codemend.notes")
local notify = require("codemend.notify")
local rows = require("codemend.rows")
local settings = require("codemend.settings")

local TYPING_PAUSE_MS = 700
local GUESS_BELOW = 0.3
local NEIGHBOURS = { 1, -1, 2 }

local Suggestions = { placeholder = "Say what should change, such as: thicker line" }
Suggestions.__index = Suggestions

local function index_of(list, wanted)
  for index, row in ipairs(list) do
    local is_alike = row.code == (wanted.code or row.code)
      and row.title == (wanted.title or row.title)
    if row.element == wanted.element and is_alike then
      return index
    end
  end
end

---@param pointed? table the part of the picture that is the target
function Suggestions.new(panel, pointed)
  local target, layout = panel.target, panel.layout
  local self = setmetatable({ panel = panel, target = target, layout = layout }, Suggestions)
  self.scope, self.rows, self.active = {}, {}, 1
  self.page = select(2, layout.list:size())
  self.plot, self.comparison = panel.plot, Comparison.new(panel)
  self.pointed, self.revision = pointed, target:revision()
  self.plot.on_change = function()
    self.comparison:show(self.pointed)
    self:write_details()
    self:check()
  end
  self.is_checked = true -- there is no request yet
  self.queries = Channel.new(target.buffer, function(message)
    self.is_checked = true
    self:show({ suggestions = {}, highlights = {}, scope = {}, message = message })
  end)
  local function warn(message)
    layout.details:note(message, "CodeMendWarning")
  end
  self.checks = Channel.new(target.buffer, warn)
  self.diffs = Channel.new(target.buffer, warn)
  self.look_ups = Channel.new(target.buffer, warn)
  layout.box:set_title("CodeMend")
  layout.details:set_hints({ { "Ctrl-F/B", "scroll" }, { "Ctrl-G", "gallery" } })
  -- Starts the worker while the model answers.
  self.plot:draw({ pixels = self.comparison.before:wanted_pixels() })
  return self
end

function Suggestions:is_waiting()
  return self.queries.pending ~= nil
end

function Suggestions:params(check)
  return self.target:at_cursor({
    query = self.text,
    scope = self.scope,
    keepScope = self.keep_scope,
    limit = self.limit + 1, -- the extra row tells whether there are more
    check = check,
    pointed = self.pointed and self.pointed.target,
    moveBy = self.move_by,
  })
end

---@param wanted? integer|{ element: string, code: string? } the row to make active
function Suggestions:query(wanted)
  local revision = self.target:revision()
  if revision ~= self.revision then -- a part is known by its place in the code
    self.pointed, self.move_by = nil, nil
  end
  self.checks:cancel()
  self.is_checked = self.text == "" or self.move_by ~= nil
  self.queries:send("query", self:params(false), function(result)
    self.revision = revision
    self:show(result, wanted)
  end)
end

--- The picture that the user is waiting for goes first. A check may find a row where there is none.
function Suggestions:check()
  local is_due = settings.current.check and not self.is_checked
  local is_busy = self.queries.pending or self.checks.pending or self.plot:is_busy()
  local is_held = vim.tbl_get(self.plot, "result", "error", "held") -- no picture would be true
  if is_due and not is_busy and not is_held and self.plot:is_allowed() then
    self.checks:send("query", self:params(true), function(result)
      self.is_checked = true
      -- A row that the user has moved to stays active, wherever it goes.
      local kept = self.active > 1 and self.rows[self.active] or nil
      if not kept or index_of(vim.list_slice(result.suggestions, 1, self.limit), kept) then
        self:show(result, kept)
      end
    end, TYPING_PAUSE_MS)
  end
end

function Suggestions:show(result, wanted)
  self.scope, self.message = result.scope, result.message
  self.rows = vim.list_slice(result.suggestions, 1, self.limit)
  self.has_more = #result.suggestions > self.limit
  for _, row in ipairs(self.rows) do
    -- Next steps and the contents of a layer are choices, and answer nothing.
    row.is_guess = self.text ~= "" and not self.scope[1] and row.score < GUESS_BELOW
  end
  self.target:highlight(result.highlights)
  local layer = self.scope[#self.scope]
  local chip = self.pointed and (" [%s]"):format(self.pointed.name) or ""
  self.layout.box:set_title(
    "CodeMend" .. chip .. (layer and " › " .. layer:gsub("@", " › ") or "")
  )
  local index = type(wanted) ~= "table" and (wanted or 1) or index_of(self.rows, wanted)
  if not index and wanted.code then
    self.panel:forget_keys() -- a waiting Enter was meant for a row that is gone
  end
  self:select(index or 1)
  self.panel:listed()
end

function Suggestions:draw_list(row)
  local hints = {}
  if row then
    rows.draw(self.layout.list, self.rows, self.active)
    hints = { { "Enter", "apply" }, { "↑↓", "choose" } }
    hints[#hints + 1] = row.hasLayer and { "Tab", "options" } or nil
  else
    self.layout.list:note(self.message or "Nothing to suggest here.")
  end
  hints[#hints + 1] = self.pointed and self.pointed.movable and { "Alt-arrows", "move" } or nil
  hints[#hints + 1] = (self.scope[1] or self.pointed) and { "Shift-Tab", "back" } or nil
  table.insert(hints, { "Esc", "close" })
  self.layout.list:set_hints(hints)
end

function Suggestions:write_details()
  local row, lines = self.rows[self.active], notes.beside(self.plot, self.panel.KEYS)
  if row then
    local fits = vim.tbl_get(self, "documentation", "element") == row.element
    vim.list_extend(lines, details.lines(row, self.diff, fits and self.documentation))
  end
  if not vim.deep_equal(lines, self.details) then -- which would undo the user's scrolling
    self.details = lines
    self.layout.details:say(lines)
  end
end

function Suggestions:describe(row)
  self.diffs:cancel()
  self.look_ups:cancel()
  self.diff = nil
  if row then
    local params = { textDocument = self.target:document(), edit = row.edit, context = 0 }
    self.diffs:send("diff", params, function(result)
      self.diff = result.diff
      self:write_details()
    end)
    self.look_ups:send("documentation", { element = row.element }, function(documentation)
      self.documentation = documentation
      self:write_details()
    end)
  end
end

function Suggestions:select(index)
  self.active = math.max(1, math.min(index, #self.rows))
  local row, ahead = self.rows[self.active], {}
  self:draw_list(row)
  self:describe(row)
  if row then
    self.target:reveal(row.edit)
  end
  for _, step in ipairs(NEIGHBOURS) do
    ahead[#ahead + 1] = vim.tbl_get(self.rows, self.active + step, "edit")
  end
  self.checks:cancel()
  self.plot:draw({
    edit = row and row.edit,
    ahead = ahead,
    pixels = self.comparison.before:wanted_pixels(),
    study = self.text == "" and not self.pointed and "faults" or nil,
  })
end

function Suggestions:enter(scope, keep_scope, wanted)
  self.scope, self.keep_scope, self.limit = scope, keep_scope, self.page
  self:query(wanted)
end

function Suggestions:search(text)
  self.text, self.move_by = text, nil
  self:enter(self.scope, false)
end

function Suggestions:refresh()
  self:query(self.rows[self.active])
end

function Suggestions:move(by)
  local index = self.active + by
  if index > #self.rows and self.has_more then
    self.limit = self.limit + self.page
    self:query(index)
  elseif self.rows[index] then
    self:select(index)
  end
end

function Suggestions:deeper()
  local row = self.rows[self.active]
  if row and row.hasLayer then
    local if_empty = { element = row.element, title = row.title }
    self:enter(vim.list_extend({ unpack(self.scope) }, { row.element }), true, if_empty)
  end
end

function Suggestions:back()
  local depth = #self.scope
  if depth > 0 then
    self:enter(vim.list_slice(self.scope, 1, depth - 1), true, { element = self.scope[depth] })
  elseif self.pointed then
    self.pointed, self.move_by = nil, nil
    self:enter({}, false)
  end
end

--- Moves the target by fractions of the picture.
function Suggestions:nudge(by)
  if self.pointed and self.pointed.movable then
    local so_far = self.move_by or { x = 0, y = 0 }
    self.move_by = { x = so_far.x + by.x, y = so_far.y + by.y }
    self:enter({}, false)
  end
end

---@param is_seen boolean whether the rows were there when the key was pressed
function Suggestions:accept(is_seen)
  local row = self.rows[self.active]
  if row and not is_seen and (row.is_guess or row.unread[1]) then
    notify("Nothing was applied yet. Press Enter again if this row is what you want.")
  elseif row then
    self.panel:apply(row.edit, self.revision)
  end
end

function Suggestions:open_picture()
  self.comparison:open_picture()
end

function Suggestions:close()
  vim.iter({ self.queries, self.checks, self.diffs, self.look_ups }):each(Channel.cancel)
  self.plot:close()
  self.target:point_at(nil)
end

return Suggestions
