--- Draws the target's figures and studies them. All that runs its code passes here.

local Channel = require("codemend.channel")
local consent = require("codemend.consent")

local Plot = {}
Plot.__index = Plot

local function failure(message)
  return { images = {}, error = { message = message } }
end

--- `result` is the last preview's, and `study` holds the `parts` and `faults` of the unedited code.
--- `real_run` is "asking", "running" or nil. `on_change` is called when any of them changes.
function Plot.new(target)
  local self = setmetatable({ target = target, study = {}, wanted = {} }, Plot)
  self.on_change = function() end
  self.previews = Channel.new(target.buffer, function(message)
    self:show(failure(message))
  end)
  self.studies = Channel.new(target.buffer, function(message)
    self:show(failure(message))
  end)
  self.real_runs = Channel.new(target.buffer, function(message)
    self:end_real_run(failure(message))
  end)
  return self
end

function Plot:is_allowed()
  return consent.previews:has(self.target:path())
end

function Plot:allow()
  consent.previews:add(self.target:path())
end

function Plot:is_drawing()
  return self.previews.pending ~= nil or self.real_run == "running"
end

function Plot:is_busy()
  return self:is_drawing() or self.studies.pending ~= nil
end

function Plot:params(more)
  local edit = self.wanted.edit
  local params = { textDocument = self.target:document(), edit = edit, compare = edit ~= nil }
  return vim.tbl_extend("error", params, { pixels = self.wanted.pixels }, more)
end

function Plot:subject()
  return { self.target:revision(), self.wanted.edit }
end

---@param wanted { edit: table?, ahead: table[]?, pixels: table?, study: "parts"|"faults"? }
function Plot:draw(wanted)
  self:stop()
  self.wanted = wanted
  if self.study.revision ~= self.target:revision() then
    self.study = { revision = self.target:revision() }
  end
  local function on_drawn(result)
    self:study_further(result.before or result.images)
    self:show(result)
  end
  if not self:is_allowed() then
    self:show(nil)
  elseif self.real_picture and vim.deep_equal(self.real_picture.subject, self:subject()) then
    on_drawn(self.real_picture.result) -- no preview can better it
  else
    self.previews:send("preview", self:params({ ahead = wanted.ahead }), on_drawn)
    self.on_change()
  end
end

function Plot:show(result)
  self.result = result
  self.on_change()
end

function Plot:study_further(unedited)
  local pictures = vim.tbl_map(function(image)
    return image.data
  end, unedited)
  if not vim.deep_equal(self.study.pictures, pictures) then
    self.study = { revision = self.study.revision, pictures = pictures }
  end
  local study, what = self.study, self.wanted.study
  if what and pictures[1] and not study[what] then
    local method = what == "faults" and "look" or what
    self.studies:send(method, { textDocument = self.target:document() }, function(result)
      study[what] = result[what]
      self.on_change()
    end)
  end
end

--- Those to show. They would distract from a request.
function Plot:faults()
  return self.wanted.study == "faults" and vim.list_slice(self.study.faults or {}, 1, 9) or {}
end

---@return table? edit
---@return integer revision that it was made for
function Plot:repair(number)
  return vim.tbl_get(self:faults(), number, "repairs", 1, "edit"), self.study.revision
end

function Plot:offers_real_run()
  local result = self.result or {}
  return (result.fromRealRun or (result.heldBack or {})[1]) and self:is_allowed()
end

--- Runs the code once with all its effects, or asks whether it may. Only a key may lead here.
function Plot:run_for_real()
  if self.real_run == "running" or not self:offers_real_run() then
    return
  end
  self.real_run = consent.real_runs:has(self.target:path()) and "running" or "asking"
  if self.real_run == "running" then
    local subject = self:subject()
    self:stop()
    self.real_runs:send("preview", self:params({ forReal = true }), function(result)
      self:end_real_run(result, subject)
    end)
  end
  self.on_change()
end

function Plot:allow_for_real()
  if self.real_run == "asking" then
    consent.real_runs:add(self.target:path())
    self:run_for_real()
  end
end

function Plot:end_real_run(result, subject)
  self.real_run, result.fromRealRun = nil, true
  self.real_picture = { subject = subject, result = result }
  if not subject or vim.deep_equal(subject, self:subject()) then
    self:show(result)
  end
  self.on_change()
end

--- Withdraws the question, or ends the run.
function Plot:stop_real_run()
  self.real_run = nil
  self.real_runs:cancel()
  self.on_change()
end

--- A real run goes on: only the user ends it.
function Plot:stop()
  self.previews:cancel()
  self.studies:cancel()
end

function Plot:close()
  self:stop()
  self.on_change = function() end
end

return Plot
