PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NODE := tests/node_modules/.package-lock.json
LOWEST := $(VENV)-lowest
PARALLEL := -n auto --dist loadfile
# The tests that are repeated on PostgreSQL and with the lowest versions. They include whole servers.
REPEATED := not (packaging or browser or own_database)
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml

.DEFAULT_GOAL := help
.PHONY: help run test test-live test-postgres test-package test-lowest chaos lint format messages pins screenshots bench bench-quick

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

run: $(VENV)/.run ## Start Parlour; ARGS=--lan lets phones on your network join
	@$(PYTHON) -c 'import start, sys; start.fetch_model("$(VENV)", sys.argv[1:])' $(ARGS)
	$(BIN)/parlour serve $(ARGS)

test: $(VENV)/.dev ## Run the tests that need no server or browser, on SQLite
	$(BIN)/pytest $(PARALLEL) -m "not (live or packaging)" $(ARGS)

test-live: $(VENV)/.dev $(NODE) ## Run the tests that drive browsers, start whole servers or are marked slow
	$(BIN)/pytest $(PARALLEL) -m "live and not packaging" $(ARGS)

test-postgres: $(VENV)/.dev ## Run `make test` and the tests of a single server on a PostgreSQL that they start
	PARLOUR_TEST_DATABASE=postgres $(BIN)/pytest $(PARALLEL) -m "$(REPEATED)" $(ARGS)

test-package: $(VENV)/.dev ## Install in each documented way, and check that every system has wheels for the pins
	$(BIN)/pytest -m packaging $(ARGS)

test-lowest: $(VENV)/.dev ## Run `make test` and the tests of a single server, with the lowest versions allowed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	grep -vxFf requirements/model.txt requirements/dev.txt > $(LOWEST)/tools.txt
	$(BIN)/uv pip compile --quiet --python $(BIN)/python --resolution lowest-direct --extra model pyproject.toml -c $(LOWEST)/tools.txt -o $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) -r $(LOWEST)/pins.txt -c $(LOWEST)/tools.txt --group test --editable .
	$(LOWEST)/bin/pytest $(PARALLEL) -m "$(REPEATED) and not slow" $(ARGS)

chaos: $(VENV)/.dev ## Play 200 games over bad connections while the server is killed 20 times
	PARLOUR_TEST_GAMES=200 PARLOUR_TEST_KILLS=20 $(BIN)/pytest -q -s tests/system/test_chaos.py $(ARGS)

lint: $(VENV)/.dev $(NODE) ## Check style, types, import rules, templates and what browsers support (needs Node.js)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/djlint templates --lint
	npm --prefix tests run --silent lint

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

pins: $(VENV)/.dev ## Pin the versions that pyproject.toml allows
	$(COMPILE) -o requirements/run.txt
	$(COMPILE) --extra model -c requirements/run.txt -o requirements/model.txt
	$(COMPILE) --extra model --group dev -c requirements/model.txt -o requirements/dev.txt

$(VENV)/.run: requirements/run.txt pyproject.toml
	@$(PYTHON) -c 'import start; start.install("$(VENV)")'

$(VENV)/.dev: requirements/dev.txt $(VENV)/.run
	$(PIP) -r requirements/dev.txt
	@touch $@

$(NODE): tests/package-lock.json
	npm ci --prefix tests --no-audit --no-fund
