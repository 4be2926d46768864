--- The buffer being worked on, and the window that shows it.

local server = require("codemend.server")

local NAMESPACE = vim.api.nvim_create_namespace("codemend.relevance")
local GRADES = {
  { least = 0.6, group = "CodeMendStrong" },
  { least = 0.2, group = "CodeMendMedium" },
  { least = 0.03, group = "CodeMendFaint" },
}

local Target = {}
Target.__index = Target

function Target.new(buffer)
  local window = vim.api.nvim_get_current_win()
  local cursor = vim.api.nvim_win_get_cursor(window)
  return setmetatable({ buffer = buffer, window = window, cursor = cursor }, Target)
end

function Target:path()
  return vim.api.nvim_buf_get_name(self.buffer)
end

function Target:line(row)
  return vim.api.nvim_buf_get_lines(self.buffer, row, row + 1, false)[1] or ""
end

function Target:is_blank()
  return not table.concat(vim.api.nvim_buf_get_lines(self.buffer, 0, -1, false)):find("%S")
end

function Target:revision()
  return vim.api.nvim_buf_get_changedtick(self.buffer)
end

function Target:document()
  return { uri = vim.uri_from_bufnr(self.buffer) }
end

--- `params`, plus the document and where the cursor was when the user asked.
function Target:at_cursor(params)
  return function(client)
    local row, byte = self.cursor[1] - 1, self.cursor[2]
    local character = vim.str_utfindex(self:line(row), client.offset_encoding, byte, false)
    local position = { line = row, character = character }
    return vim.tbl_extend("error", params, { textDocument = self:document(), position = position })
  end
end

function Target:encoding()
  return server.attach(self.buffer).offset_encoding
end

function Target:highlight(highlights)
  vim.api.nvim_buf_clear_namespace(self.buffer, NAMESPACE, 0, -1)
  local function place(position)
    local line = self:line(position.line)
    return position.line, vim.str_byteindex(line, self:encoding(), position.character, false)
  end
  for rank, highlight in ipairs(highlights) do
    local grade = vim.iter(GRADES):find(function(grade)
      return highlight.score >= grade.least
    end)
    if grade then
      local row, column = place(highlight.range.start)
      local end_row, end_col = place(highlight.range["end"])
      vim.api.nvim_buf_set_extmark(self.buffer, NAMESPACE, row, column, {
        end_row = end_row,
        end_col = end_col,
        hl_group = grade.group,
        priority = vim.hl.priorities.user + #highlights - rank,
        strict = false,
      })
    end
  end
end

--- Lights up the code that made a part of the picture, or none.
function Target:point_at(range)
  if vim.api.nvim_buf_is_loaded(self.buffer) then
    self:highlight({ range and { range = range, score = 1 } })
  end
  if range then
    self:scroll_to(range.start.line)
  end
end

function Target:scroll_to(row)
  if vim.api.nvim_win_is_valid(self.window) then
    vim.api.nvim_win_call(self.window, function()
      vim.fn.cursor(row + 1, 1)
    end)
  end
end

--- Neovim has no notebooks, so an edit concerns one document.
local function text_edits(edit)
  return edit.documentChanges and edit.documentChanges[1].edits or select(2, next(edit.changes))
end

--- Scrolls to an edit's last change: those before it are often only imports.
function Target:reveal(edit)
  local row = 0
  for _, change in ipairs(text_edits(edit)) do
    row = math.max(row, change.range.start.line)
  end
  self:scroll_to(row)
end

--- Applies an edit as one undo step, unless the text has changed since `revision`.
---@return string? refusal
function Target:apply(edit, revision)
  if revision ~= self:revision() then
    return "The code changed, so nothing was applied. The list is new."
  elseif not vim.bo[self.buffer].modifiable then
    return "The buffer is not modifiable."
  end
  local function end_undo_step()
    vim.api.nvim_buf_call(self.buffer, function()
      vim.cmd("let &l:undolevels = &l:undolevels")
    end)
  end
  end_undo_step()
  vim.lsp.util.apply_text_edits(vim.deepcopy(text_edits(edit)), self.buffer, self:encoding())
  end_undo_step()
end

return Target
