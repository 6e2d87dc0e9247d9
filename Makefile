# The whole developer interface. Every target sets up what it needs in .venv.

PYTHON ?= python3
VENV := .venv
LOWEST := target/lowest
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
ENGINE_SOURCES := Cargo.toml Cargo.lock $(shell find rust -name Cargo.toml -o -path '*/src/*.rs')

# PyO3 builds against this interpreter, whatever `python` is on the path.
export PYO3_PYTHON := $(abspath $(BIN)/python)
export VIRTUAL_ENV := $(abspath $(VENV))

.PHONY: demo test test-lowest lint format bench bench-rust bench-compare counters fit-effort simulate-playtests wheel clean

demo: $(VENV)/.engine
	$(BIN)/pawdoku pack pets --easy 30 --medium 50 --hard 70 --seed 1 -o demo
	$(BIN)/pawdoku verify demo/pack.json
	$(BIN)/pawdoku analyze demo/pack.json -o demo/report.html
	@printf '%s\n' "" "Play:    demo/play.html" "Pack:    demo/pack.json" "Booklet: demo/booklet.html" "Report:  demo/report.html"

test: $(VENV)/.engine $(VENV)/.dev
	cargo test --locked -p pawdoku-core
	$(BIN)/pytest

# The tests again, in an environment of its own, with each dependency at its declared lower bound.
test-lowest: $(VENV)/.engine
	mkdir -p target
	grep -oE '"[a-z][][a-z0-9-]*>=[0-9.]+"' pyproject.toml | tr -d '"' | sed 's/>=/==/' > target/lowest.txt
	$(PYTHON) -m venv --clear $(LOWEST)
	$(BIN)/python -m pip --python $(LOWEST) install --quiet --group checks -r target/lowest.txt
	PYTHONPATH=$(abspath python) $(LOWEST)/$(notdir $(BIN))/python -m pytest

lint: $(VENV)/.engine $(VENV)/.dev
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest pawdoku._engine

format: $(VENV)/.dev
	cargo fmt --all
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

bench: $(VENV)/.engine $(VENV)/.dev
	cargo build --quiet --release --locked -p pawdoku-core --example batch
	$(BIN)/pytest benches -q --benchmark-quiet

bench-rust:
	cargo bench --locked -p pawdoku-core --bench micro

bench-compare: $(VENV)/.engine
	$(BIN)/python benches/compare.py $(or $(BASE),$(error name a commit: make bench-compare BASE=main))

counters:
	PAWDOKU_WRITE_COUNTERS=1 cargo test --locked -p pawdoku-core --lib work_matches

fit-effort: $(VENV)/.engine $(VENV)/.dev
	$(BIN)/python benches/fit_effort.py $(or $(TIMES),../shared/data/cloud-sudoku/times.csv)

simulate-playtests: $(VENV)/.engine
	$(BIN)/python benches/simulate_playtests.py

wheel: $(VENV)/.tools
	$(BIN)/maturin build --release --locked --out dist

clean:
	rm -rf $(VENV) target dist demo python/pawdoku/_engine.*.so python/pawdoku/_engine.pyd

$(VENV)/.tools:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pawdoku needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet 'pip>=25.1' 'maturin>=1.9.4,<2'
	touch $@

$(VENV)/.dev: $(VENV)/.tools pyproject.toml
	$(BIN)/python -m pip install --quiet --group checks
	touch $@

$(VENV)/.engine: $(VENV)/.tools pyproject.toml $(ENGINE_SOURCES)
	PIP_QUIET=1 $(BIN)/maturin develop --release --locked --quiet --extras all
	touch $@
