# Needs only Python 3.11 or later, and make. Everything it installs stays in this folder.
PYTHON ?= python3
UV := $(if $(shell uv --version 2>/dev/null),uv,.tools/bin/uv)
RUN := $(UV) run --no-sync

.PHONY: help demo test lint format bench check-install sync client-tools

help:
	@echo "make demo    play the sample campaigns and serve them"
	@echo "make test    run the tests, on SQLite and PostgreSQL"
	@echo "make lint    check style, types and imports"
	@echo "make format  mend what can be mended of the style"
	@echo "make bench   run the benchmarks"

demo: sync
	$(RUN) rouleau demo $(ARGS)

# The tests start many processes, each of which would otherwise compile every library again.
test: export PYTHONDONTWRITEBYTECODE =
test: sync client-tools
	$(RUN) pytest -n 2 --dist loadfile $(ARGS)

lint: sync
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

format: sync
	$(RUN) ruff check --fix-only .
	$(RUN) ruff format .

bench: sync
	$(RUN) python -m benchmarks $(ARGS)

check-install: sync
	UV=$(UV) bash .ci/check-install

sync: $(filter .tools/%,$(UV))
	$(UV) sync --locked

# The generators of API clients that the tests run. Without npm, TypeScript's tests are skipped.
TYPESCRIPT := tests/clients/typescript
client-tools: sync $(if $(shell command -v npm),$(TYPESCRIPT)/node_modules)
	$(UV) sync --locked --project tests/clients/python

$(TYPESCRIPT)/node_modules: $(TYPESCRIPT)/package-lock.json
	cd $(TYPESCRIPT) && npm ci --ignore-scripts --no-audit --no-fund

# Debian ships Python's venv and pip apart: either will do.
.tools/bin/uv:
	($(PYTHON) -m venv --clear .tools && .tools/bin/python -m pip install --quiet uv) \
		|| $(PYTHON) -m pip install --quiet --upgrade --target .tools uv \
		|| (echo "Could not get uv. Install it, or Python's venv (python3-venv)." >&2; exit 1)
