PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml

.DEFAULT_GOAL := help
.PHONY: help run test test-live test-postgres test-package chaos lint format messages pins screenshots bench bench-quick

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

run: $(VENV)/.run ## Start Parlour; ARGS=--lan lets phones on your network join
	$(BIN)/parlour serve $(ARGS)

test: $(VENV)/.dev ## Run the tests on SQLite, but for the slow ones of test-live
	$(BIN)/pytest -n auto --dist loadfile -m "not (packaging or browser or own_database)" $(ARGS)

test-live: $(VENV)/.dev ## Run the tests that drive Chromium, or several processes with PostgreSQL, Redis and nginx
	$(BIN)/pytest -n auto --dist loadfile -m "browser or own_database" $(ARGS)

test-postgres: $(VENV)/.dev ## Run the same tests as `make test` on a PostgreSQL that they start
	PARLOUR_TEST_DATABASE=postgres $(BIN)/pytest -n auto --dist loadfile -m "not (packaging or browser or own_database)" $(ARGS)

test-package: $(VENV)/.dev ## Install from a wheel and from git, and serve from another folder
	$(BIN)/pytest -m packaging $(ARGS)

chaos: $(VENV)/.dev ## Play 200 games over bad connections while the server is killed 20 times
	PARLOUR_TEST_GAMES=200 PARLOUR_TEST_KILLS=20 $(BIN)/pytest -q -s tests/play/test_chaos.py $(ARGS)

lint: $(VENV)/.dev ## Check style, types, import rules and templates
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/djlint templates --lint

format: $(VENV)/.dev ## Format the code and sort its imports
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .

messages: $(VENV)/.dev ## Update and compile the translations; ARGS=fr does one language (needs gettext)
	$(BIN)/python -m tests.support.catalogues update $(ARGS)

bench: $(VENV)/.dev ## Run the benchmarks; ARGS names some of them
	$(BIN)/python -m bench $(ARGS)

bench-quick: $(VENV)/.dev ## Compare the games' speed with boardgame.io's, once (needs Node.js)
	@$(BIN)/python -m bench.games --quick

screenshots: $(VENV)/.dev ## Retake the pictures in the README
	$(BIN)/python -m docs.screenshots.retake

pins: ## Pin the versions that pyproject.toml allows (needs uv)
	$(COMPILE) -o requirements/run.txt
	$(COMPILE) --group dev -c requirements/run.txt -o requirements/dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Parlour needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: requirements/run.txt | $(BIN)/python
	@echo "Installing what Parlour needs into $(VENV). This takes a minute, once."
	$(PIP) -r requirements/run.txt
	$(PIP) --no-deps --editable .
	@touch $@

$(VENV)/.dev: requirements/dev.txt $(VENV)/.run
	$(PIP) -r requirements/dev.txt
	@touch $@
