# Each target sets up what it needs: a virtual environment and a release build.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
EXTRAS := dev,dask,gymnasium,openspiel,pettingzoo
NATIVE := Cargo.toml Cargo.lock pyproject.toml $(shell find rust/*/src rust/*/Cargo.toml -type f)
DEVELOP := VIRTUAL_ENV="$(abspath $(VENV))" $(BIN)/maturin develop --release --locked

.PHONY: run test lint install-check bench strength stress fuzz

run: $(VENV)/.built
	$(BIN)/bigtwo simulate --games 1000000

test: $(VENV)/.built-with-extras
	cargo test --locked --workspace --exclude bigtwo-bindings
	cargo run --locked --profile test --example search
	$(BIN)/pytest -q

lint: $(VENV)/.built-with-extras
	cargo fmt --check
	PYO3_PYTHON="$(abspath $(BIN))/python" cargo clippy --locked --all-targets -- -D warnings
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest bigtwo._core --allowlist tests/stubtest_allowlist.txt

install-check: $(BIN)/maturin
	$(BIN)/python scripts/install_check.py $(FROM)

bench: $(VENV)/.built-with-extras
	cargo bench --locked -p bigtwo-core --bench kernels -- --warm-up-time 0.3 --measurement-time 1
	$(BIN)/pytest -q benches

strength: $(VENV)/.built
	$(BIN)/python scripts/strength.py

stress:
	cargo run --locked --profile stress --example stress -- $(or $(HANDS),100000000) $(or $(SEED),0)

fuzz: $(VENV)/.built
	$(BIN)/pip install --quiet atheris
	for parser in cards rules records; do $(BIN)/python scripts/fuzz.py $$parser || exit; done

$(BIN)/maturin:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet "maturin>=1.9,<2"

$(VENV)/.built: $(NATIVE) | $(BIN)/maturin
	$(DEVELOP)
	touch $@

$(VENV)/.built-with-extras: $(NATIVE) | $(BIN)/maturin
	$(DEVELOP) --extras $(EXTRAS)
	touch $@ $(VENV)/.built
