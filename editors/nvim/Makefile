include ../others/tools.mk

# `make test NVIM_VERSION=0.12` tries another release.
NVIM_VERSION ?= 0.11
NVIM ?= $(CACHE)/nvim-$(NVIM_VERSION)/bin/nvim
STYLUA ?= $(or $(shell command -v stylua),$(CACHE)/stylua/bin/stylua)
RUN := $(NVIM) --clean --headless -l

.PHONY: check test screenshot

check: $(STYLUA)
	$(call apt,luacheck,lua-check)
	luacheck --quiet .
	$(STYLUA) --check .

test: $(NVIM)
	$(RUN) test/run.lua "$(ONLY)"

screenshot: $(NVIM)
	$(call apt,kitty,kitty libgl1 libglx-mesa0 libgl1-mesa-dri fonts-dejavu-core)
	$(call apt,xvfb-run,xvfb xauth)
	$(RUN) test/screenshot.lua ../../docs/images

$(CACHE)/nvim-%/bin/nvim:
	$(call conda,nvim=$*)

$(CACHE)/stylua/bin/stylua:
	$(call conda,stylua=2)
