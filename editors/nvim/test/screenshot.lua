--- Takes the documentation's pictures, in kitty under Xvfb.

local Editor = require("test.editor")

local SCRIPT = [[
import matplotlib.pyplot as plt
import numpy as np

rng = np.random.default_rng(7)
rain = rng.gamma(6, 12, 900)
harvest = 2 + rain / 30 + rng.normal(0, 0.5, 900)

fig, ax = plt.subplots(figsize=(5.6, 4.2))
ax.scatter(rain, harvest, s=70, color="teal")
ax.set_xlabel("Rainfall (mm)")
ax.set_ylabel("Harvest (t/ha)")
ax.set_title("Wetter years give more wheat")
plt.show()]]

local TERMINAL = {
  "xvfb-run",
  "--auto-servernum",
  "--server-args=-screen 0 1400x840x24",
  "kitty",
  "--config=NONE",
  "-o=update_check_interval=0",
  "-o=font_size=12",
  "-o=font_family=DejaVu Sans Mono",
  "-o=background=#14161b",
  "-o=cursor_blink_interval=0",
  "-o=remember_window_size=no",
  "-o=initial_window_width=1400",
  "-o=initial_window_height=840",
}
local GRAB =
  "import sys; from PIL import ImageGrab; ImageGrab.grab().save(sys.argv[1], optimize=True)"

local folder = vim.fn.tempname()
vim.fn.mkdir(folder)
vim.fn.writefile(vim.split(SCRIPT, "\n"), folder .. "/plot.py")
local editor =
  Editor.start({ folder = folder, terminal = TERMINAL, env = { LIBGL_ALWAYS_SOFTWARE = "1" } })

local function capture(name)
  editor:expect_drawn()
  vim.wait(3000) -- kitty gives no sign that it has painted
  local command = { Editor.PYTHON, "-c", GRAB, vim.fs.abspath(vim.fs.joinpath(arg[1], name)) }
  assert(
    editor:lua("return vim.system(...):wait().code", command) == 0,
    "could not capture " .. name
  )
end

local ok, failure = pcall(function()
  editor:type(
    ":set nu fcs=eob:\\  noruler noshowmode<CR>:<Esc><M-m><C-e>make the points see-through"
  )
  editor:expect_screen("%+ [^\n]*alpha=")
  editor:expect_screen("Common")
  capture("nvim.png")
  editor:type("<C-t><Down>")
  editor:expect_screen("▌ title")
  capture("nvim-pointing.png")
  editor:type("<C-g>scatter plot")
  editor:expect_screen("▌[^\n]*[Ss]catter")
  capture("nvim-gallery.png")
  editor:lua([[require("codemend").setup({ server = ..., pictures = "blocks" })]], vim.env.CODEMEND)
  editor:type("<Esc><M-m>make the points orange")
  editor:expect_screen("%+ [^\n]*orange")
  capture("nvim-blocks.png")
end)
editor:stop()
assert(ok, failure)
