PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
OLDEST := .cache/oldest
SAMPLE ?= 1
EDITORS := editors/vscode editors/nvim editors/others

.PHONY: demo test lint corpus model eval sweep sweep-oldest releases soak alarms bench vsix lint-editors test-editors screenshots

# One stamp for each set of extras, so that a target installs only what it needs.
$(VENV)/.installed-%: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[$*]"
	$(BIN)/python -m compileall -q codemend_lsp  # as installing a wheel does
	touch $@
.PRECIOUS: $(VENV)/.installed-%

demo: $(VENV)/.installed-test
	mkdir -p build
	$(BIN)/codemend ask examples/rainfall.py "make the points see-through" --limit 1
	$(BIN)/codemend ask examples/rainfall.py --limit 1 --compare --preview build/demo.png \
		"make the points see-through, put the legend below and add a faint dashed grid"

test: $(VENV)/.installed-test
	$(BIN)/pytest --quiet --numprocesses auto

lint: $(VENV)/.installed-test $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

corpus: $(VENV)/.installed-train
	$(BIN)/python -m training.corpus $(if $(OWN),--own "$(OWN)")
	$(BIN)/python -m training.catalog

model: $(VENV)/.installed-train
	test -f .cache/corpus/figures.jsonl || $(MAKE) corpus
	$(BIN)/python -m training.phrasebook
	$(BIN)/python -m training.model $(if $(FROM),minilm --start "$(FROM)") $(if $(PASSES),--passes $(PASSES))
	cp .cache/models/minilm/* model/
	$(BIN)/python -m training.charts
	$(BIN)/python -m training.evaluation.calibration

eval: $(VENV)/.installed-train
	$(BIN)/python -m training.evaluation $(CASES)

sweep: $(VENV)/.installed-test
	$(BIN)/python -m training.sweep

$(OLDEST)/.installed: pyproject.toml training/catalog/oldest.txt
	test -x $(OLDEST)/bin/python || $(PYTHON) -m venv $(OLDEST)
	$(OLDEST)/bin/pip install --quiet --editable . --requirement training/catalog/oldest.txt
	touch $@

sweep-oldest: $(OLDEST)/.installed
	$(OLDEST)/bin/python -m training.sweep --sample $(SAMPLE)

releases: $(VENV)/.installed-test
	$(BIN)/python -m training.catalog.releases

soak: $(VENV)/.installed-train
	test -f .cache/corpus/examples.jsonl || $(MAKE) corpus
	$(BIN)/python -m training.soak

alarms: $(VENV)/.installed-train
	test -f .cache/corpus/examples.jsonl || $(MAKE) corpus
	$(BIN)/python -m training.alarms

bench: $(VENV)/.installed-test
	$(BIN)/python -m training.benchmark

vsix:
	$(MAKE) -C editors/vscode vsix

lint-editors:
	for editor in $(EDITORS); do $(MAKE) -C $$editor check || exit; done

test-editors: $(VENV)/.installed-test
	for editor in $(EDITORS); do $(MAKE) -C $$editor test || exit; done

screenshots: $(VENV)/.installed-test
	$(MAKE) -C editors/vscode screenshot
	$(MAKE) -C editors/nvim screenshot
