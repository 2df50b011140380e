PYTHON ?= python3
BIN := .venv/bin

.PHONY: report rocq test lint lowest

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

# The main job again, with each dependency at the lowest version that pyproject.toml allows.
lowest: .venv-lowest/installed
	out=$$(mktemp -d) && verify='.venv-lowest/bin/python -m verify' && \
	$$verify all --out $$out/paper && $$verify recheck $$out/paper && \
	$$verify best 'q(K1+K2) <= c*(q(K1)+q(K2))' && \
	$$verify data docs/examples/rings.csv --out $$out/data && rm -r $$out

.venv-lowest/installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/python -m pip install --quiet --editable . \
	    $$(sed -n '/^dependencies/,/^]/s/ *"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml)
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q verify proofs
	touch $@
