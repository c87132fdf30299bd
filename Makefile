PYTHON ?= python3
BIN := .venv/bin
PROTOS := $(wildcard protocol/teahouse_protocol/v1/*.proto)
GENERATED ?= protocol
RELEASE := 707b7e6eaf542b27320ad288491747026acbc54f

.PHONY: play serve party test test-release test-browser lint lint-web proto typescript web bench

play: .venv/.run
	@$(BIN)/teahouse play $(ARGS)

serve: .venv/.run
	@$(BIN)/teahouse-server serve $(ARGS)

party: .venv/.run
	@$(BIN)/teahouse-server party $(ARGS)

test: .venv/.dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 3 --dist worksteal $(ARGS)

test-release: .venv/.dev .venv/release/.$(RELEASE)
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 3 --dist worksteal tests/release $(ARGS)

test-browser: .venv/.dev .venv/.browser
	BROWSER_TESTS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 2 --dist worksteal tests/browser $(ARGS)

typescript: protocol/examples/javascript/node_modules/.installed
	cd protocol/typescript && npm run --silent prepack

web: typescript server/web/node_modules/.installed
	cd server/web && npm run --silent build -- $(PAGE)

lint-web: typescript server/web/node_modules/.installed
	cd protocol/typescript && npm run --silent test
	cd server/web && npm run --silent lint && npm run --silent test

lint: .venv/.dev .venv/.train
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint protocol
	$(BIN)/buf breaking protocol --against protocol/released.binpb

proto: .venv/.dev
	$(BIN)/python -m grpc_tools.protoc -I protocol --plugin=$(BIN)/protoc-gen-mypy \
		--python_out=$(GENERATED) --mypy_out=quiet:$(GENERATED) $(PROTOS)

bench: .venv/.bench .venv/release/.$(RELEASE)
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

.venv/.browser: pyproject.toml | $(BIN)/pip
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[browser]'
	@touch $@

# The version that the shipped weights were fitted with.
.venv/.train: pyproject.toml | $(BIN)/pip
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[train]' torch==2.13.0
	@touch $@

%/node_modules/.installed: %/package.json
	cd $* && npm install --no-audit --no-fund --ignore-scripts --loglevel=error
	@touch $@

# An environment of its own: the development tools bring click, and Autobahn is slower where it finds that.
.venv/.bench: pyproject.toml | $(BIN)/pip
	@echo "Installing Teahouse into .venv/bench (first use only)..." >&2
	@$(BIN)/python -m venv .venv/bench
	@.venv/bench/bin/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

# The release that tests/release holds today's code to, with its own dependencies and a copy of its source.
.venv/release/.$(RELEASE): | $(BIN)/pip
	@git cat-file -e '$(RELEASE)^{commit}' 2>/dev/null || { \
		echo "The release, commit $(RELEASE), is not in this checkout's history." >&2; \
		echo "In a shallow clone, run: git fetch --unshallow" >&2; exit 1; }
	@echo "Installing the release into .venv/release (first use only)..." >&2
	@$(BIN)/python -m venv --clear .venv/release
	@git archive --prefix=source/ --output=.venv/release/source.tar $(RELEASE)
	@tar -xf .venv/release/source.tar -C .venv/release
	@.venv/release/bin/pip install --quiet --disable-pip-version-check '.venv/release/source[postgresql]'
	@touch $@
