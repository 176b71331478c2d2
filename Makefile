PYTHON ?= python3.11
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test test-slow lint bench pin surface

run: $(INSTALLED)  ## Print the screen of the demo or, with TICKERS="RYTM VRTX", of real companies
ifdef TICKERS
	$(BIN)/assay add $(TICKERS)
	$(BIN)/assay screen $(TICKERS)
else
	$(BIN)/assay demo --home .assay-demo
endif

test: $(INSTALLED)  ## The quick suite
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

test-slow: $(INSTALLED)  ## The real corpus (needs ASSAY_SHARED), installs, servers, kills, the red team and the search models
	$(BIN)/pytest -m slow --numprocesses auto --maxprocesses 4 --dist loadgroup

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy assay benchmarks
	$(BIN)/mypy platform
	$(BIN)/lint-imports

bench: $(INSTALLED)  ## The figures in docs/figures.md. Needs ASSAY_SHARED
	$(BIN)/python -m benchmarks

surface: $(INSTALLED)  ## Add what has become public to tests/surface.txt
	ASSAY_WRITE_SURFACE=1 $(BIN)/pytest tests/test_surface.py

pin: $(INSTALLED)  ## Rewrite constraints.txt from what is installed
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
