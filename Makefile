PYTHON ?= python3
BIN := .venv/bin
ON_BOTH_DATABASES := tests/storage tests/play tests/chat tests/test_releases.py tests/live/test_process.py tests/processes

.PHONY: run test test-postgres lint

run: .venv/.installed
	$(BIN)/nardbot

test: .venv/.installed-dev
	$(BIN)/pytest -n 3 --dist worksteal

# Needs PostgreSQL's programs, and starts a server of its own.
test-postgres: .venv/.installed-dev
	$(BIN)/pytest -n 3 --dist worksteal --postgres $(ON_BOTH_DATABASES)

lint: .venv/.installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ .venv/.installed

node_modules/.installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@
