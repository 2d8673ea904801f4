PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint docs bench

run: .venv/installed
	@$(BIN)/taverndice

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m bot.reference docs/commands.md
	$(BIN)/python -m bot.reference docs/zh-CN/commands.md zh-CN

bench: .venv/installed .venv-d20/installed
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[dev]'
	@touch $@ .venv/installed

# d20 pins lark-parser, which would overwrite lark, so it lives in a venv of its own.
.venv-d20/installed:
	$(PYTHON) -m venv .venv-d20
	.venv-d20/bin/python -m pip install --quiet --disable-pip-version-check d20==1.1.2
	@touch $@
