if vim.g.loaded_codemend then
  return
end
vim.g.loaded_codemend = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("CodeMend needs Neovim 0.11 or later.", vim.log.levels.ERROR)
  return
end

local SUBCOMMANDS = { "ask", "gallery", "point", "preview", "forget", "restart" }

-- Words that do not start with a subcommand are a request.
vim.api.nvim_create_user_command("CodeMend", function(command)
  local name, text = command.args:match("^(%S*)%s*(.*)$")
  if not vim.list_contains(SUBCOMMANDS, name) then
    name, text = "ask", command.args
  end
  require("codemend")[name](text)
end, {
  nargs = "*",
  desc = "Change a plot by describing the change",
  complete = function(start, line)
    return vim.tbl_filter(function(name)
      return vim.startswith(name, start) and line:match("^%s*%S+%s+%S*$") ~= nil
    end, SUBCOMMANDS)
  end,
})

for _, name in ipairs({ "ask", "gallery", "point", "preview" }) do
  vim.keymap.set("n", ("<Plug>(codemend-%s)"):format(name), ("<Cmd>CodeMend %s<CR>"):format(name))
end
