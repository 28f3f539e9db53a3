# Each target sets up what it needs: a virtual environment and a release build.
VENV := .venv
BIN := $(VENV)/bin
NATIVE := Cargo.toml Cargo.lock \
	$(shell find rust/*/src rust/*/Cargo.toml $(wildcard rust/*/weights) -type f)

IS_RECENT := -c "import sys; sys.exit(sys.version_info < (3, 11))"
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python $(IS_RECENT) 2>/dev/null && break; done && echo $$python)

# Maturin refuses to choose between a conda environment and a virtual one.
unexport CONDA_PREFIX
export VIRTUAL_ENV := $(abspath $(VENV))

# Else each of the tests' many processes compiles the libraries that it imports.
unexport PYTHONDONTWRITEBYTECODE

# Cargo picks its own number of jobs, whatever make's is.
OWN_JOBS := env -u MAKEFLAGS -u MFLAGS
CARGO := $(OWN_JOBS) cargo
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno --quiet

PLATFORM_TESTS := $(addprefix test-,windows arm newest free-threaded lowest)
PLATFORMS := $(OWN_JOBS) $(BIN)/python scripts/platforms.py

.PHONY: run pins test rust-test lint install-check bench strength stress fuzz
.PHONY: $(PLATFORM_TESTS) check-macos bench-arm

run: $(VENV)/.built
	$(BIN)/bigtwo simulate --games 1000000

# The release build ends with minutes on one core, so the installs and Rust's tests go beside it.
test: $(VENV)/.ready
	$(MAKE) -j3 $(VENV)/.built $(VENV)/.extras rust-test
	$(BIN)/pytest -q -rfEs --numprocesses auto --maxprocesses 4 --dist loadfile

rust-test:
	$(CARGO) test --quiet --locked --workspace --exclude bigtwo-bindings
	$(CARGO) run --quiet --locked --profile test --example search

$(PLATFORM_TESTS): test-%: $(VENV)/.ready
	$(PLATFORMS) $* $(TESTS)

check-macos: $(VENV)/.ready
	$(PLATFORMS) macos

lint: $(VENV)/.built $(VENV)/.extras
	$(CARGO) fmt --check
	PYO3_PYTHON="$(VIRTUAL_ENV)/bin/python" $(CARGO) clippy --locked --all-targets -- -D warnings
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(DENO) lint
	$(DENO) check python/bigtwo/web/static/app.js
	$(DENO) fmt --check
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest bigtwo._core --allowlist tests/stubtest_allowlist.txt

pins: $(VENV)/.built $(VENV)/.extras
	PYTHONPATH=tests $(BIN)/python tests/package/test_public_surface.py
	$(BIN)/python scripts/reference.py

install-check: $(VENV)/.built
	$(OWN_JOBS) $(BIN)/python scripts/install_check.py $(FROM)

bench: $(VENV)/.built $(VENV)/.extras
	$(CARGO) bench --locked -p bigtwo-core --bench kernels -- --warm-up-time 0.3 --measurement-time 1
	$(BIN)/pytest -q benches

bench-arm: $(VENV)/.ready
	$(PLATFORMS) arm-instructions

strength: $(VENV)/.built
	$(BIN)/python scripts/strength.py

stress: HANDS ?= 100000000
stress: SEED ?= 0
stress: $(VENV)/.built
	$(CARGO) run --locked --profile stress --example stress -- $(HANDS) $(SEED)
	$(BIN)/python tests/stress_network.py $$(($(HANDS) / 100)) $(SEED)

fuzz: $(VENV)/.built
	$(BIN)/python -m pip install --quiet atheris
	for parser in $(or $(PARSERS),cards rules records sheets answers messages weights requests); do \
		$(BIN)/python scripts/fuzz.py $$parser $(FUZZ_SECONDS) || exit; done

# An environment whose Python is too old, or gone, is made anew.
ifneq ($(shell $(BIN)/python $(IS_RECENT) 2>/dev/null && echo usable),usable)
.PHONY: new-environment
$(VENV)/.ready: new-environment
new-environment:
	@$(or $(PYTHON),false) $(IS_RECENT) || \
		{ echo "bigtwo needs Python 3.11 or later: name one, as in make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv --clear $(VENV)
endif

$(VENV)/.ready: pyproject.toml
	$(BIN)/python scripts/requirements.py needed
	touch $@

$(VENV)/.built: $(NATIVE) $(VENV)/.ready
	$(OWN_JOBS) $(BIN)/maturin develop --release --locked
	touch $@

# With anything missing there is no mark, so the next run tries again.
$(VENV)/.extras: $(VENV)/.ready
	$(BIN)/python scripts/requirements.py extras && touch $@ || test -z "$(NO_SKIPS)"
