--- Which files the user has allowed to run. Each has a marker file, so editors never race.

local M = {}

local function folder()
  return vim.fs.joinpath(vim.fn.stdpath("state"), "codemend", "allowed")
end

local function marker(path)
  return vim.fs.joinpath(folder(), vim.fn.sha256(path))
end

function M.is_given(path)
  return vim.uv.fs_stat(marker(path)) ~= nil
end

function M.give(path)
  vim.fn.mkdir(folder(), "p")
  vim.fn.writefile({ path }, marker(path))
end

function M.forget()
  vim.fn.delete(folder(), "rf")
end

--- The lines that ask for it, where `key` says yes.
function M.question(path, key)
  return {
    { { ("Run %s to see its plot?"):format(vim.fs.basename(path)), "CodeMendHeading" } },
    { { key, "CodeMendKey" }, { " allows this file from now on." } },
    "",
    "A preview runs the code, so allow only code that you trust.",
  }
end

return M
