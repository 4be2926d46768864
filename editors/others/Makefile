include tools.mk

BIN := $(dir $(CODEMEND))
export HELIX ?= $(or $(shell command -v hx),$(CACHE)/helix/bin/hx)
JUPYTER := $(CACHE)/jupyterlab

.PHONY: check test test-jupyterlab

check:
	$(BIN)ruff check .
	$(BIN)ruff format --check .

test: $(HELIX)
	$(call apt,tmux,tmux)
	$(call apt,emacs,emacs-nox)
	emacs --batch --eval "(require 'eglot)" 2>/dev/null || $(call apt_install,elpa-eglot)
	$(BIN)pytest --quiet test/test_helix.py test/test_emacs.py
	$(MAKE) test-jupyterlab ONLY=magic

test-jupyterlab: $(JUPYTER)/.installed
	$(call apt,chromium,chromium fonts-dejavu-core)
	$(JUPYTER)/bin/pytest --quiet --config-file=/dev/null -p no:cacheprovider -k "$(ONLY)" \
		test/test_jupyterlab.py

$(CACHE)/helix/bin/hx:
	$(call conda,helix=25.07)

$(JUPYTER)/.installed:
	$(BIN)python -m venv $(JUPYTER)
	$(JUPYTER)/bin/pip install --quiet "jupyterlab>=4.4,<5" "jupyterlab-lsp>=5.2,<6" \
		"playwright>=1.50,<2" "pytest>=8,<10"
	touch $@
