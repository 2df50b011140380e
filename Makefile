PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: report rocq test lint

report: .venv/installed
	$(BIN)/python -m verify all

# Rocq checks every PASS and FAIL in reports/. It needs Debian's package `coq`.
rocq: .venv/installed
	@command -v coqc >/dev/null || { echo 'Rocq is not installed: apt-get install coq'; exit 1; }
	$(BIN)/python -m verify rocq reports --out build/rocq

test: .venv/installed
	$(BIN)/python -m pytest -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q verify proofs
	touch $@
