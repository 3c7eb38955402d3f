PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint

run: .venv/installed
	$(BIN)/python -m catelab app

test: .venv/installed-dev
	npm test
	$(BIN)/python -m pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run lint

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -e ".[pretrained,dev]"
	touch $@ .venv/installed

node_modules/installed: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
