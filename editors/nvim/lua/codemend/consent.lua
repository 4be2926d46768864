--- Which files the user has allowed to run: for previews, and apart from that, for real.
--- Each has a marker file, so editors never race.

local Allowed = {}
Allowed.__index = Allowed

function Allowed:folder()
  return vim.fs.joinpath(vim.fn.stdpath("state"), "codemend", self.name)
end

function Allowed:marker(path)
  return vim.fs.joinpath(self:folder(), vim.fn.sha256(path))
end

function Allowed:has(path)
  return vim.uv.fs_stat(self:marker(path)) ~= nil
end

function Allowed:add(path)
  vim.fn.mkdir(self:folder(), "p")
  vim.fn.writefile({ path }, self:marker(path))
end

local M = {
  previews = setmetatable({ name = "allowed" }, Allowed),
  real_runs = setmetatable({ name = "allowed-for-real" }, Allowed),
}

function M.forget()
  vim.fn.delete(M.previews:folder(), "rf")
  vim.fn.delete(M.real_runs:folder(), "rf")
end

return M
