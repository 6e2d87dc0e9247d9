# The whole developer interface. Every target sets up what it needs in .venv.

PYTHON ?= python3
VENV := .venv
LOWEST := target/lowest
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --no-compile
ENGINE_SOURCES := .cargo/config.toml Cargo.toml Cargo.lock $(shell find rust/base rust/core rust/plain rust/api rust/bindings -type f)

# PyO3 builds against this interpreter, whatever `python` is on the path.
export PYO3_PYTHON := $(abspath $(BIN)/python)
export VIRTUAL_ENV := $(abspath $(VENV))
# Libraries are installed uncompiled, so each process would otherwise compile them again.
unexport PYTHONDONTWRITEBYTECODE

# An x86-64 processor that lacks the instructions of .cargo/config.toml gets a build without them.
ifeq ($(filter target_arch="x86_64" target_feature="avx2",$(shell rustc --print cfg -Ctarget-cpu=native)),target_arch="x86_64")
export RUSTFLAGS ?= -Ctarget-cpu=x86-64
endif

# The base requirements and those of one extra, as arguments for pip.
needs = $$($(BIN)/python -c 'import tomllib; p = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
	print(*p["dependencies"], *p["optional-dependencies"]["$(1)"])')

# Naming the bindings, which have no tests, lets cargo reuse the crates that were built for them.
CORE := -p pawdoku-core -p pawdoku-plain -p pawdoku-bindings
WORK_GATE := cargo test --locked --profile dev -p pawdoku-api -p pawdoku-bindings --test work_gate

.PHONY: demo test test-embedded test-lowest lint format golden counters wasm library wheel release \
	bench bench-rust bench-compare fit-effort simulate-playtests clean

demo: $(VENV)/.engine
	$(BIN)/pawdoku pack pets --easy 30 --medium 50 --hard 70 --curve teach --symmetry half-turn --seed 1 -o demo
	$(BIN)/pawdoku verify demo/pack.json
	$(BIN)/pawdoku analyze demo/pack.json -o demo/report.html
	@printf '%s\n' "" "Play:    demo/play.html" "Pack:    demo/pack.json" "Booklet: demo/booklet.html" "Report:  demo/report.html"

# The Rust tests run beside the Python ones, as neither keeps every core busy all the time.
test: $(VENV)/.engine
	{ $(WORK_GATE) --quiet && cargo test --locked --quiet --tests $(CORE); } & \
	$(MAKE) $(VENV)/.tests && $(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal; \
	status=$$?; wait $$! || { echo "A Rust test failed: see above."; exit 1; }; exit $$status

# WebAssembly built from source, and the C library under valgrind. It needs Linux.
test-embedded: $(VENV)/.engine $(VENV)/.tests library
	sh rust/embed/build-wasm.sh target/pawdoku.wasm
	PAWDOKU_WASM=target/pawdoku.wasm PAWDOKU_LIBRARY=dist/library $(BIN)/pytest tests/test_hosts.py tests/test_processor.py

# The tests again, in an environment of its own, with each dependency at its declared lower bound.
test-lowest: $(VENV)/.engine $(VENV)/.tests
	$(PYTHON) -m venv --clear $(LOWEST)
	$(BIN)/python -m pip --python $(LOWEST) install --quiet --group tests $$(echo $(call needs,all) | sed 's/>=/==/g')
	PYTHONPATH=$(abspath python) $(LOWEST)/$(notdir $(BIN))/python -m pytest -n auto --maxprocesses 8

lint: $(VENV)/.engine $(VENV)/.checks
	cargo fmt --all --check
	cargo fmt --check --manifest-path benches/crates/Cargo.toml
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --manifest-path benches/crates/Cargo.toml --target-dir target/peers -- -D warnings
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest pawdoku._engine

format: $(VENV)/.checks
	cargo fmt --all
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

golden: $(VENV)/.engine $(VENV)/.tests
	cd tests && ../$(BIN)/python test_golden.py

counters:
	PAWDOKU_WRITE_COUNTERS=1 $(WORK_GATE) work_matches

wasm:
	sh rust/embed/build-wasm.sh python/pawdoku/embedding/pawdoku.wasm

# Cargo says where it has put the libraries, as its settings may move them.
library:
	mkdir -p dist/library
	cargo build --release --locked -p pawdoku-embed --message-format json-render-diagnostics > dist/built.jsonl
	$(PYTHON) -c 'import json, shutil; [shutil.copy(file, "dist/library") for line in map(json.loads, open("dist/built.jsonl", "rb")) \
		if "cdylib" in line.get("target", {}).get("kind", []) for file in line.get("filenames", [])]'
	rm dist/built.jsonl
	cp rust/embed/pawdoku.h dist/library

wheel: $(VENV)/.tools
	$(BIN)/maturin build --release --locked --out dist

# Puts the fully optimised engine in .venv, until a source file changes.
release: $(VENV)/.engine
	$(BIN)/maturin develop --release --locked --quiet --skip-install

bench: release $(VENV)/.checks
	cargo build --quiet --release --locked -p pawdoku-api --example batch --target-dir target
	cargo build --quiet --release --locked --manifest-path benches/crates/Cargo.toml --target-dir target/peers
	$(BIN)/pytest benches -q --benchmark-quiet $(if $(DATA),--data $(DATA)) $(if $(ONLY),-k "$(ONLY)")

bench-rust:
	cargo bench --locked -p pawdoku-benches

bench-compare: release
	$(BIN)/python benches/compare.py $(or $(BASE),$(error name a commit: make bench-compare BASE=main)) $(ONLY)

fit-effort: release $(VENV)/.tests
	$(BIN)/python benches/fit_effort.py $(or $(DATA),$(error name the folder of solve times: make fit-effort DATA=FOLDER))

simulate-playtests: $(VENV)/.engine $(VENV)/.tests
	$(BIN)/python benches/simulate_playtests.py

clean:
	rm -rf $(VENV) target dist demo python/pawdoku/_engine.*.so python/pawdoku/_engine.pyd

$(VENV)/.tools:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pawdoku needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) 'maturin>=1.9.4,<2'
	touch $@

$(VENV)/.tests $(VENV)/.checks: $(VENV)/.%: $(VENV)/.tools pyproject.toml
	$(INSTALL) 'pip>=25.1'
	$(INSTALL) --group $* $(call needs,all)
	touch $@

# The libraries download while the engine compiles.
$(VENV)/.engine: $(VENV)/.tools pyproject.toml $(ENGINE_SOURCES)
	$(INSTALL) $(call needs,reports) & $(BIN)/maturin develop --locked --quiet --skip-install && wait $$!
	PIP_QUIET=1 $(BIN)/maturin develop --locked --quiet
	touch $@
