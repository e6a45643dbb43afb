PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --prefer-binary --constraint constraints.txt --editable
# pip leaves this out of an editable install.
PRECOMPILE := $(BIN)/python -m compileall -q hdl sim tools

.PHONY: run test test-slow lint bench clean

run: .venv/core-installed
	$(BIN)/seac play

test: .venv/dev-installed
	$(BIN)/pytest --numprocesses auto --dist worksteal $(PYTEST_FLAGS)

test-slow: .venv/dev-installed
	$(BIN)/pytest --numprocesses auto --dist worksteal -m slow $(PYTEST_FLAGS)

lint: .venv/dev-installed build/tree
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=build/tree $(BIN)/lint-imports

bench: .venv/dev-installed site
	$(BIN)/python tests/benchmarks/engines.py
	$(BIN)/python tests/benchmarks/waveforms.py
	$(BIN)/python tests/benchmarks/instruments.py
	$(BIN)/python tests/benchmarks/commands.py
	$(BIN)/python tests/benchmarks/tournament.py
	$(BIN)/python tests/benchmarks/board.py
	$(BIN)/python tests/benchmarks/site.py
	$(BIN)/python tests/benchmarks/drawing.py

clean:
	rm -rf .venv build *.egg-info site/node_modules

include site/site.mk

# A .venv that is half made would spoil the next try, so a failure leaves none.
$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	    echo "SEAC needs Python 3.11 or later, and $(PYTHON) is not that." \
	         "Name one, as in: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/core-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	$(PRECOMPILE)
	touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	$(PRECOMPILE)
	touch $@ .venv/core-installed

# mypy and import-linter cannot follow the package-dir mapping, so they get a tree of links.
build/tree:
	mkdir -p $@/seac
	ln -s $(addprefix ../../../,hdl sim firmware tools) $@/seac/
