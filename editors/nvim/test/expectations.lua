--- What the scenarios check.

local M = {}

function M.same(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(("Expected %s\nbut got %s"):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

function M.color(editor, pane, color)
  editor:expect(("%s in the %s picture"):format(color, pane), function()
    return editor:picture(pane):find(color)
  end)
end

function M.windows(editor, count)
  editor:expect(count .. " windows in Normal mode", function()
    return editor:lua("return #vim.api.nvim_list_wins() .. vim.fn.mode()") == count .. "n"
  end)
end

function M.message(editor, text)
  editor:expect(text, function()
    return editor:messages():find(text, 1, true)
  end)
end

M.RED, M.BLUE = "f%x[0-5]%x[0-5]%x ", "[0-5]%x[0-5]%xf%x "

return M
