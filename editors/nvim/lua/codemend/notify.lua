return function(message, level)
  vim.notify("CodeMend: " .. message, level or vim.log.levels.WARN)
end
