--- What there is to say about a plot, as styled lines. `keys` name the keys that answer each.

local M = {}

local function warnings(text)
  return vim.tbl_map(function(line)
    return { { line, "CodeMendWarning" } }
  end, vim.split(text, "\n"))
end

local function placed(problem)
  return (problem.line and ("Line %d: "):format(problem.line) or "") .. problem.message
end

local function offer(key, effect)
  return { { key, "CodeMendKey" }, { " " .. effect } }
end

local function question(heading, plot)
  return { { heading:format(vim.fs.basename(plot.target:path())), "CodeMendHeading" } }
end

local function troubles(plot, keys)
  local result, lines = plot.result or {}, {}
  local failure = result.error
  if failure then
    lines = warnings(placed(failure))
    if result.before and failure.raisedBefore and not failure.held then
      table.insert(lines, "It fails like this without the suggestion too.")
    end
  end
  for _, held in ipairs(result.heldBack or {}) do
    if not failure or placed(held) ~= placed(failure) then
      vim.list_extend(lines, warnings(placed(held)))
    end
  end
  if plot.real_run == "running" then
    table.insert(lines, { { "Running for real… " }, unpack(offer(keys.stop, "stops it.")) })
  elseif plot:offers_real_run() then
    lines[#lines + 1] = result.fromRealRun and "The data is from the last real run." or nil
    table.insert(lines, offer(keys.run, "runs it for real."))
  end
  return lines
end

--- What shows in place of the picture, if anything does.
function M.instead(plot, keys)
  if not plot:is_allowed() then
    return {
      "",
      question("Run %s to see its plot?", plot),
      offer(keys.allow, "allows this file from now on."),
      "",
      "A preview runs the code, so allow only code that you trust.",
    }
  elseif plot.real_run == "asking" then
    return {
      question("Run %s for real?", plot),
      ("Each time you press %s, it will write its files, send its requests and start its "):format(
        keys.run
      ) .. "programs, as if you ran it yourself with the chosen suggestion. That cannot be undone.",
      offer(keys.yes, "allows that, and runs it."),
      offer(keys.stop, "does not."),
    }
  elseif plot.result and plot.result.error then
    return troubles(plot, keys)
  end
end

--- What goes with the picture.
function M.beside(plot, keys)
  if M.instead(plot, keys) then
    return {}
  end
  local lines = troubles(plot, keys)
  for number, fault in ipairs(plot:faults()) do
    local repair = fault.repairs[1]
    local way = repair and offer(keys.repair:format(number), repair.title) or {}
    table.insert(lines, { { fault.message .. " ", "CodeMendWarning" }, unpack(way) })
  end
  return lines
end

return M
