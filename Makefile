ifeq ($(OS),Windows_NT)
PYTHON ?= py -3
BIN := .venv/Scripts
PIP := $(BIN)/pip.exe
else
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip
endif
TOUCH := $(BIN)/python -c "import pathlib, sys; [pathlib.Path(name).touch() for name in sys.argv[1:]]"
# Many tests wait on other processes, so two cores need four workers. They take whole files, as tests/order.py has them.
PYTEST := $(BIN)/pytest -n 4 --dist loadfile --no-loadscope-reorder
ON_BOTH_DATABASES := tests/storage tests/core tests/messaging tests/features tests/test_releases.py tests/live/test_process.py tests/processes
WITH_NO_DATABASE := tests/core/test_child_jobs.py tests/messaging/test_typed_lines.py \
	$(addprefix tests/features/tournament/,test_model.py test_standings.py test_swiss.py)

# Without its bytecode, each of the tests' many processes would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-postgres lint

run: .venv/.installed
	$(BIN)/nardbot

test: .venv/.installed-dev
	$(PYTEST)

# Needs PostgreSQL's programs, and starts a server of its own.
test-postgres: .venv/.installed-dev
	$(PYTEST) --postgres $(ON_BOTH_DATABASES) $(addprefix --ignore=,$(WITH_NO_DATABASE))

lint: .venv/.installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

$(PIP):
	$(PYTHON) -m venv .venv

# Not quiet, since it can take minutes.
.venv/.installed: pyproject.toml | $(PIP)
	$(PIP) install --disable-pip-version-check --editable .
	$(TOUCH) $@

.venv/.installed-dev: pyproject.toml | $(PIP)
	$(PIP) install --quiet --disable-pip-version-check --editable ".[dev]"
	$(TOUCH) $@ .venv/.installed

node_modules/.installed: package.json | $(PIP)
	npm install --silent --no-package-lock --no-audit --no-fund
	$(TOUCH) $@
