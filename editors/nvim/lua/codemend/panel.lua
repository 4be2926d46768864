--- The request box and its keys. A list, either suggestions or the gallery, does the rest.

local Layout = require("codemend.layout")
local consent = require("codemend.consent")
local notify = require("codemend.notify")
local preview = require("codemend.preview")

local PLACEHOLDER = vim.api.nvim_create_namespace("codemend.placeholder")
local PROMPT = " > "

local Panel = {}
Panel.__index = Panel

function Panel.open(target, kind, text)
  local obstacle = Layout.obstacle()
  if obstacle then
    return notify(obstacle)
  end
  local self = setmetatable({ target = target, waiting = {} }, Panel)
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
  local function map(keys, action, modes)
    for _, key in ipairs(keys) do
      vim.keymap.set(modes or { "i", "n" }, key, action, { buffer = buffer, nowait = true })
    end
  end
  local function in_list(method, argument)
    return function()
      self:when_listed(function()
        self.list[method](self.list, argument)
      end)
    end
  end
  local function in_panel(method, argument)
    return function()
      self[method](self, argument)
    end
  end
  map({ "<Down>", "<C-n>" }, in_list("move", 1))
  map({ "<Up>", "<C-p>" }, in_list("move", -1))
  map({ "<Tab>" }, in_list("deeper"))
  map({ "<S-Tab>" }, in_list("back"))
  map({ "<C-o>" }, in_list("open_picture"))
  map({ "<C-e>" }, in_panel("allow"))
  map({ "<C-g>" }, in_panel("switch"))
  map({ "<C-f>", "<PageDown>" }, in_panel("scroll", "<C-d>"))
  map({ "<C-b>", "<PageUp>" }, in_panel("scroll", "<C-u>"))
  map({ "<C-w>" }, "<C-S-w>", "i") -- deletes a word in a prompt buffer

  -- Insert mode must end before the box closes, or its end would move the cursor in the code.
  map({ "<CR>", "<Plug>(codemend-accept)" }, in_list("accept"), "n")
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

function Panel:start(kind)
  if self.list then
    self.list:close()
  end
  self.kind, self.text, self.waiting = kind, nil, {}
  self.layout.list:note("Waiting for the server…")
  self.layout.details:write({})
  self.list = require("codemend." .. kind).new(self)
  self:read_box()
end

function Panel:read_box()
  local buffer = self.layout.box.buffer
  local line = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), " ")
  local text = vim.trim(vim.startswith(line, PROMPT) and line:sub(#PROMPT + 1) or line)
  if text == self.text then
    return
  end
  self.text = text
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
  self.list:search(text)
end

--- Keys may come faster than answers. They act on the list for all that was typed before them.
function Panel:when_listed(action)
  self:read_box()
  table.insert(self.waiting, action)
  self:listed()
end

--- A list calls this when its rows have arrived.
function Panel:listed()
  while #self.waiting > 0 and not self.is_closed and not self.list.queries.pending do
    table.remove(self.waiting, 1)()
  end
  local is_idle = not self.is_closed and not self.list.queries.pending
  if
    is_idle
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
  self.list:refresh()
end

function Panel:allow()
  if self.kind == "suggestions" then
    consent.give(self.target:path())
    self.list:refresh()
  end
end

function Panel:switch()
  self:start(self.kind == "gallery" and "suggestions" or "gallery")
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
    self.list:refresh()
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
