--- The request box and its keys. A list of suggestions, parts or examples does the rest.

local Layout = require("codemend.layout")
local Plot = require("codemend.plot")
local notify = require("codemend.notify")
local preview = require("codemend.preview")
local rows = require("codemend.rows")

local PLACEHOLDER = vim.api.nvim_create_namespace("codemend.placeholder")
local PROMPT = " > "
local NUDGE = 0.03 -- of the picture
local NUDGES = { Left = { -1, 0 }, Right = { 1, 0 }, Up = { 0, -1 }, Down = { 0, 1 } }

local Panel = {
  KEYS = { allow = "Ctrl-E", run = "Ctrl-X", yes = "Ctrl-Y", stop = "Ctrl-K", repair = "Alt-%d" },
}
Panel.__index = Panel

function Panel.open(target, kind, text)
  local obstacle = Layout.obstacle()
  if obstacle then
    return notify(obstacle)
  end
  local self = setmetatable({ target = target, plot = Plot.new(target), waiting = {} }, Panel)
  self.had_preview = preview.close()
  self.view = vim.fn.winsaveview()
  self.layout = Layout.open()
  self:prepare_box(text)
  self:watch()
  self:start(kind)
end

function Panel:prepare_box(text)
  local box = self.layout.box
  vim.bo[box.buffer].buftype = "prompt"
  vim.b[box.buffer].completion = false -- completion plug-ins would take Tab and Enter
  vim.wo[box.window][0].wrap = false
  vim.fn.prompt_setprompt(box.buffer, PROMPT)
  vim.api.nvim_buf_set_lines(box.buffer, 0, -1, false, { PROMPT .. text })
  vim.api.nvim_set_current_win(box.window)
  self:map_keys()
  vim.cmd("startinsert!")
end

function Panel:map_keys()
  local buffer = self.layout.box.buffer
  local function map(keys, action, modes, expr)
    for _, key in ipairs(keys) do
      local options = { buffer = buffer, nowait = true, expr = expr }
      vim.keymap.set(modes or { "i", "n" }, key, action, options)
    end
  end
  local function in_panel(method, ...)
    local arguments = { ... }
    return function()
      return self[method](self, unpack(arguments))
    end
  end
  local function in_list(method, argument)
    return in_panel("in_list", method, argument)
  end
  map({ "<Down>", "<C-n>" }, in_list("move", 1))
  map({ "<Up>", "<C-p>" }, in_list("move", -1))
  map({ "<Tab>" }, in_list("deeper"))
  map({ "<S-Tab>" }, in_list("back"))
  map({ "<C-o>" }, in_list("open_picture"))
  for arrow, by in pairs(NUDGES) do
    map({ ("<M-%s>"):format(arrow) }, in_list("nudge", { x = by[1] * NUDGE, y = by[2] * NUDGE }))
  end
  for number = 1, 9 do
    map({ ("<Plug>(codemend-repair-%d)"):format(number) }, in_panel("repair", number), "n")
    map({ ("<M-%d>"):format(number) }, ("<Esc><Plug>(codemend-repair-%d)"):format(number), "i")
  end
  map({ "<C-e>" }, in_panel("allow"))
  map({ "<C-x>" }, in_panel("in_plot", "run_for_real"))
  map({ "<C-y>" }, in_panel("in_plot", "allow_for_real"))
  map({ "<C-k>" }, function()
    self.plot:stop_real_run()
  end)
  map({ "<C-g>" }, in_panel("switch", "gallery"))
  map({ "<C-t>" }, in_panel("switch", "parts"))
  map({ "<C-f>", "<PageDown>" }, in_panel("scroll", "<C-d>"))
  map({ "<C-b>", "<PageUp>" }, in_panel("scroll", "<C-u>"))
  map({ "<LeftMouse>" }, in_panel("click", ""), nil, true)
  map({ "<2-LeftMouse>" }, in_panel("click", "<Esc><Plug>(codemend-accept)"), nil, true)
  map({ "<3-LeftMouse>", "<4-LeftMouse>", "<LeftDrag>", "<LeftRelease>" }, "<Nop>")
  map({ "<C-w>" }, "<C-S-w>", "i") -- deletes a word in a prompt buffer

  -- Insert mode must end before the box closes, or its end would move the cursor in the code.
  map({ "<CR>", "<Plug>(codemend-accept)" }, in_panel("accept"), "n")
  map({ "<Esc>", "<Plug>(codemend-close)" }, in_panel("cancel"), "n")
  map({ "<CR>", "<C-j>" }, "<Esc><Plug>(codemend-accept)", "i")
  map({ "<Esc>", "<C-c>" }, "<Esc><Plug>(codemend-close)", "i")
end

function Panel:watch()
  self.group = vim.api.nvim_create_augroup("codemend.panel", {})
  local function on(events, buffer, action)
    vim.api.nvim_create_autocmd(events, { group = self.group, buffer = buffer, callback = action })
  end
  local function soon(method)
    return vim.schedule_wrap(function()
      if not self.is_closed then
        self[method](self)
      end
    end)
  end
  on({ "TextChanged", "TextChangedI" }, self.layout.box.buffer, soon("read_box"))
  on("BufLeave", self.layout.box.buffer, soon("close"))
  on("VimResized", nil, soon("reopen"))
  local function on_change()
    soon("recompute")()
    return self.is_closed -- true detaches
  end
  vim.api.nvim_buf_attach(self.target.buffer, false, {
    on_lines = on_change,
    on_reload = on_change,
    on_detach = soon("close"),
  })
end

---@param pointed? table the part of the picture that the suggestions are for
function Panel:start(kind, pointed)
  if self.list then
    self.list:close()
  end
  if self.kind and (kind == "parts" or self.kind == "parts") then
    self:erase(self.text)
  end
  self.kind, self.list, self.text = kind, nil, self:typed()
  self.layout.list:note("Waiting for the server…")
  self.layout.details:write({})
  self.list = require("codemend." .. kind).new(self, pointed)
  self.list:search(self.text)
  self:show_placeholder()
end

function Panel:typed()
  local line = table.concat(vim.api.nvim_buf_get_lines(self.layout.box.buffer, 0, -1, false), " ")
  return vim.trim(vim.startswith(line, PROMPT) and line:sub(#PROMPT + 1) or line)
end

--- Takes the start of the box's text away, and leaves what has been typed since.
function Panel:erase(text)
  local typed, box = self:typed(), self.layout.box
  local line = PROMPT .. (vim.startswith(typed, text) and typed:sub(#text + 1) or "")
  vim.api.nvim_buf_set_lines(box.buffer, 0, -1, false, { line })
  vim.api.nvim_win_set_cursor(box.window, { 1, #line })
end

function Panel:search()
  local text = self:typed()
  if text ~= self.text then
    self.text = text
    self.list:search(text)
  end
end

--- Text that was typed after a waiting key waits too.
function Panel:read_box()
  self:show_placeholder()
  if not self.waiting[1] then
    return self:search()
  end
  table.insert(self.waiting, function()
    self:search()
  end)
end

function Panel:show_placeholder()
  local buffer, text = self.layout.box.buffer, self:typed()
  vim.api.nvim_buf_clear_namespace(buffer, PLACEHOLDER, 0, -1)
  if text == "" then
    local hint = { { self.list.placeholder, "CodeMendDim" } }
    vim.api.nvim_buf_set_extmark(
      buffer,
      PLACEHOLDER,
      0,
      0,
      { virt_text = hint, virt_text_win_col = #PROMPT }
    )
  end
end

--- Keys may come faster than answers. They act on the list for all that was typed before them.
function Panel:when_listed(action)
  self:read_box()
  table.insert(self.waiting, action)
  self:listed()
end

--- A list that lacks the method ignores the key.
function Panel:in_list(method, argument)
  self:when_listed(function()
    if self.list[method] then
      self.list[method](self.list, argument)
    end
  end)
end

function Panel:in_plot(method)
  self:when_listed(function()
    if self.kind ~= "gallery" then
      self.plot[method](self.plot)
    end
  end)
end

function Panel:accept()
  self:read_box()
  self:in_list("accept", not (self.waiting[1] or self.list:is_waiting()))
end

function Panel:repair(number)
  local edit, revision = self.plot:repair(number)
  if edit and self.kind == "suggestions" then
    self:apply(edit, revision)
  end
  self:listed()
end

--- The keys that a click stands for. One in the code stays a click, and closes the panel.
function Panel:click(on_row)
  local layout = self.layout
  local line = layout.list:line_under_mouse()
  local index = line and rows.first(layout.list, self.list.active) + line - 1
  local tile = vim.iter(layout.tiles):find(function(pane)
    return pane:line_under_mouse()
  end)
  if index and line <= vim.api.nvim_buf_line_count(layout.list.buffer) then
    vim.schedule(function()
      return self.is_closed or self:in_list("move", index - self.list.active)
    end)
    return index == self.list.active and on_row or ""
  elseif tile then
    vim.schedule(function()
      tile:open_picture()
    end)
  end
  return layout:is_under_mouse() and "" or "<Esc><Plug>(codemend-close)<LeftMouse>"
end

--- A list calls this when its rows have arrived.
function Panel:listed()
  local function is_ready()
    return not self.is_closed and self.list and not self.list:is_waiting()
  end
  while self.waiting[1] and is_ready() do
    table.remove(self.waiting, 1)()
  end
  if
    is_ready()
    and vim.api.nvim_get_current_win() == self.layout.box.window
    and vim.fn.mode() == "n"
  then
    vim.cmd("startinsert!") -- Enter applied nothing
  end
end

function Panel:forget_keys()
  self.waiting = {}
end

function Panel:recompute()
  if self.list.refresh then
    self.list:refresh()
  end
end

function Panel:allow()
  if self.kind ~= "gallery" then
    self.plot:allow()
    self:recompute()
  end
end

function Panel:switch(kind)
  self.text, self.waiting = self:typed(), {}
  self:start(self.kind == kind and "suggestions" or kind)
end

function Panel:scroll(keys)
  self.layout.details:scroll(keys)
end

--- Applies an edit that was made for `revision` of the buffer, or says why not.
function Panel:apply(edit, revision)
  self.target:reveal(edit)
  local refusal = self.target:apply(edit, revision)
  if refusal then
    notify(refusal)
    self:recompute()
  else
    self:close()
  end
end

function Panel:cancel()
  self:close()
  if vim.api.nvim_get_current_buf() == self.target.buffer then
    vim.fn.winrestview(self.view)
  end
end

function Panel:reopen()
  self:cancel()
  vim.schedule(function()
    Panel.open(self.target, self.kind, self.text)
  end)
end

function Panel:close()
  self.is_closed = true
  vim.api.nvim_del_augroup_by_id(self.group)
  vim.cmd.stopinsert()
  self.list:close()
  self.layout:close()
  if vim.api.nvim_win_is_valid(self.target.window) then
    vim.api.nvim_set_current_win(self.target.window)
    if self.had_preview then
      preview.open(self.target)
    end
  end
end

return Panel
