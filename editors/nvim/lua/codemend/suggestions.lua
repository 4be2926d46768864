--- The ranked edits for a request, with the diff, plot and documentation of the active one.

local Channel = require("codemend.channel")
local Comparison = require("codemend.comparison")
local consent = require("codemend.consent")
local details = require("codemend.details")
local rows = require("codemend.rows")
local settings = require("codemend.settings")

local TYPING_PAUSE_MS = 700

local Suggestions = { placeholder = "Say what should change, such as: thicker line" }
Suggestions.__index = Suggestions

function Suggestions.new(panel)
  local target, layout = panel.target, panel.layout
  local self = setmetatable({ panel = panel, target = target, layout = layout }, Suggestions)
  self.scope, self.rows, self.active = {}, {}, 1
  self.page = select(2, layout.list:size())
  self.comparison = Comparison.new(target, layout)
  self.queries = Channel.new(target.buffer, function(message)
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
  return self
end

function Suggestions:params(check)
  return self.target:at_cursor({
    query = self.text,
    scope = self.scope,
    keepScope = self.keep_scope,
    limit = self.limit + 1, -- the extra row tells whether there are more
    check = check,
  })
end

---@param wanted? integer|{ element: string, code: string? } the row to make active
function Suggestions:query(wanted)
  local revision = self.target:revision()
  self.checks:cancel()
  self.is_checked = false
  self.queries:send("query", self:params(false), function(result)
    self.revision = revision
    self:show(result, wanted)
  end)
end

function Suggestions:check()
  local is_due = settings.current.check and self.rows[1] and not self.is_checked
  if is_due and not self.queries.pending and consent.is_given(self.target:path()) then
    self.checks:send("query", self:params(true), function(result)
      self.is_checked = true
      -- A row that the user has moved to stays active, wherever it goes.
      self:show(result, self.active > 1 and self.rows[self.active] or nil)
    end, TYPING_PAUSE_MS)
  end
end

function Suggestions:index_of(wanted)
  for index, row in ipairs(self.rows) do
    if row.element == wanted.element and row.code == (wanted.code or row.code) then
      return index
    end
  end
  if wanted.code then
    self.panel:forget_keys() -- a waiting Enter was meant for a row that is gone
  end
  return 1
end

function Suggestions:show(result, wanted)
  self.scope, self.message = result.scope, result.message
  self.rows = vim.list_slice(result.suggestions, 1, self.limit)
  self.has_more = #result.suggestions > self.limit
  self.target:highlight(result.highlights)
  local layer = self.scope[#self.scope]
  self.layout.box:set_title(layer and "CodeMend › " .. layer:gsub("@", " › ") or "CodeMend")
  self:select(type(wanted) == "table" and self:index_of(wanted) or wanted or 1)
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
  hints[#hints + 1] = self.scope[1] and { "Shift-Tab", "back" } or nil
  table.insert(hints, { "Esc", "close" })
  self.layout.list:set_hints(hints)
end

function Suggestions:describe(row)
  self.diffs:cancel()
  self.look_ups:cancel()
  if not row then
    return self.layout.details:write({})
  end
  local params = { textDocument = self.target:document(), edit = row.edit, context = 0 }
  self.diffs:send("diff", params, function(result)
    local function write()
      local documentation = vim.tbl_get(self, "documentation", "element") == row.element
      self.layout.details:say(details.lines(row, result.diff, documentation and self.documentation))
    end
    write()
    self.look_ups:send("documentation", { element = row.element }, function(documentation)
      self.documentation = documentation
      write()
    end)
  end)
end

function Suggestions:select(index)
  self.active = math.max(1, math.min(index, #self.rows))
  local row = self.rows[self.active]
  self:draw_list(row)
  self:describe(row)
  if row then
    self.target:reveal(row.edit)
  end
  self.checks:cancel() -- the picture that the user is waiting for goes first
  self.comparison:draw(row and row.edit, function()
    self:check()
  end)
end

function Suggestions:enter(scope, keep_scope, wanted)
  self.scope, self.keep_scope, self.limit = scope, keep_scope, self.page
  self:query(wanted)
end

function Suggestions:search(text)
  self.text = text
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
    self:enter(vim.list_extend({ unpack(self.scope) }, { row.element }), true)
  end
end

function Suggestions:back()
  local depth = #self.scope
  if depth > 0 then
    self:enter(vim.list_slice(self.scope, 1, depth - 1), true, { element = self.scope[depth] })
  end
end

function Suggestions:accept()
  local row = self.rows[self.active]
  if row then
    self.panel:apply(row.edit, self.revision)
  end
end

function Suggestions:open_picture()
  self.comparison:open_picture()
end

function Suggestions:close()
  local channels = { self.queries, self.checks, self.diffs, self.look_ups, self.comparison.channel }
  vim.iter(channels):each(Channel.cancel)
  if vim.api.nvim_buf_is_loaded(self.target.buffer) then
    self.target:highlight({})
  end
end

return Suggestions
