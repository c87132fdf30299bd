PYTHON ?= python3
BIN := .venv/bin
PROTOS := $(wildcard protocol/teahouse_protocol/v1/*.proto)
GENERATED ?= protocol

.PHONY: play serve test lint proto bench

play: .venv/.run
	@$(BIN)/teahouse play $(ARGS)

serve: .venv/.run
	@$(BIN)/teahouse-server serve $(ARGS)

test: .venv/.dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 3 --dist worksteal $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint protocol
	$(BIN)/buf breaking protocol --against protocol/released.binpb

proto: .venv/.dev
	$(BIN)/python -m grpc_tools.protoc -I protocol --plugin=$(BIN)/protoc-gen-mypy \
		--python_out=$(GENERATED) --mypy_out=quiet:$(GENERATED) $(PROTOS)

bench: .venv/.bench
	@.venv/bench/bin/python -m tests.benchmarks.bench $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Teahouse needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	@echo "Installing Teahouse into .venv (first use only)..."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	@echo "Installing Teahouse and its development tools into .venv..."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.run

# An environment of its own: the development tools bring click, and Autobahn is slower where it finds that.
.venv/.bench: pyproject.toml | $(BIN)/pip
	@echo "Installing Teahouse into .venv/bench (first use only)..." >&2
	@$(BIN)/python -m venv .venv/bench
	@.venv/bench/bin/pip install --quiet --disable-pip-version-check --editable .
	@touch $@
