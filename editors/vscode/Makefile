# The tests need the Python package installed: CODEMEND names its program.
export CODEMEND ?= $(abspath ../../.venv/bin/codemend)
CODE_SERVER_HOME := $(abspath ../../.cache/code-server)
export CODE_SERVER ?= $(or $(shell command -v code-server),$(CODE_SERVER_HOME)/bin/code-server)

BIN := node_modules/.bin
MODULES := node_modules/.package-lock.json
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: vsix check test screenshot editor
.DELETE_ON_ERROR:

vsix: codemend.vsix

check: $(MODULES)
	$(BIN)/tsc
	$(BIN)/biome ci --error-on-warnings .

test: codemend.vsix build/scenario.test.mjs editor
	node --test-reporter=spec $(if $(ONLY),--test-name-pattern="$(ONLY)") build/scenario.test.mjs

screenshot: codemend.vsix build/screenshot.mjs editor
	node build/screenshot.mjs ../../docs/images

$(MODULES): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

codemend.vsix: $(MODULES) package.json README.md notices.mjs $(wildcard src/* webview/*)
	$(BIN)/esbuild src/extension.ts --bundle --minify --outdir=dist --platform=node --external:vscode \
		--metafile=build/extension.json
	$(BIN)/esbuild webview/page.tsx --bundle --minify --outdir=dist --metafile=build/page.json
	node notices.mjs build/extension.json build/page.json > ThirdPartyNotices.txt
	cp ../../LICENSE .
	$(BIN)/vsce package --no-dependencies --allow-missing-repository --out $@

build/%.mjs: test/%.ts $(MODULES) $(wildcard test/*.ts)
	$(BIN)/esbuild $< --bundle --outfile=$@ --platform=node --format=esm --packages=external

editor: $(CODE_SERVER)
	command -v chromium || { $(SUDO) apt-get update -qq && \
		$(SUDO) apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core; }

$(CODE_SERVER_HOME)/bin/code-server:
	micromamba create --yes --quiet --prefix $(CODE_SERVER_HOME) --channel conda-forge code-server=4.114
