# Each target sets up what it needs in .venv. Only Python 3.11 or later must be there.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmarks faults fuzz

demo: .venv/product
	$(BIN)/omkg demo

test: .venv/tools
	$(BIN)/python -m compileall -q omkg
	$(BIN)/pytest -q -n 3 --dist loadfile

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/tools
	$(BIN)/python -m benchmarks

faults: .venv/tools
	OMKG_KILLS=200 OMKG_SEQUENCES=40 OMKG_TEST_SEEDS=50 $(BIN)/pytest -q tests/store tests/formats/test_limits.py tests/reasoning

fuzz: .venv/tools
	$(BIN)/pip install --quiet atheris
	for parser in $$($(BIN)/python tests/fuzz.py); do $(BIN)/python tests/fuzz.py $$parser -max_total_time=120 || exit 1; done

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/product
