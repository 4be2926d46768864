include ../others/tools.mk

# The Neovim on PATH if it is new enough. `make test NVIM_VERSION=0.12` tries another release.
ifndef NVIM_VERSION
NEOVIM := $(shell nvim --clean -es "+if !has('nvim-0.11') | cquit | endif" +quit 2>/dev/null && command -v nvim)
endif
NEOVIM := $(or $(NEOVIM),$(CACHE)/nvim-$(or $(NVIM_VERSION),0.11)/bin/nvim)
STYLUA ?= $(or $(shell command -v stylua),$(CACHE)/stylua/bin/stylua)
RUN := $(NEOVIM) --clean --headless -l

.PHONY: check test screenshot

check: $(STYLUA)
	$(call apt,luacheck,lua-check)
	luacheck --quiet .
	$(STYLUA) --check .

test: $(NEOVIM)
	$(RUN) test/run.lua "$(ONLY)"

screenshot: $(NEOVIM)
	$(call apt,kitty,kitty libgl1 libglx-mesa0 libgl1-mesa-dri fonts-dejavu-core)
	$(call apt,xvfb-run,xvfb xauth)
	$(RUN) test/screenshot.lua ../../docs/images

$(CACHE)/nvim-%/bin/nvim:
	$(call conda,nvim=$*)

$(CACHE)/stylua/bin/stylua:
	$(call conda,stylua=2)
