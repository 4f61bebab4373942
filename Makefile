PYTHON ?= python3
DATA ?= ../shared/data
VENV := $(CURDIR)/.venv

export VIRTUAL_ENV := $(VENV)
export PATH := $(VENV)/bin:$(PATH)
export BESTPATH_DATA ?= $(abspath $(DATA))

.PHONY: build demo test lint bench fuzz check-wheel check-packages

build: $(VENV)/.ready
	maturin develop --release

demo: build
	python examples/demo.py

test: build $(VENV)/.group-test
	cargo test --workspace --exclude bestpath-bindings --exclude bestpath-benches
	pytest

lint: build $(VENV)/.group-test $(VENV)/.group-lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- -D warnings
	ruff format --check
	ruff check
	mypy
	python -m mypy.stubtest bestpath._core

# Rewrites docs/benchmarks.md. Run nothing else meanwhile.
bench: build $(VENV)/.group-bench
	python benches/run.py --data $(BESTPATH_DATA)

check-wheel: $(VENV)/.ready
	python tests/packaging/check_install.py wheel

# PYTHONS may list several interpreters.
check-packages: $(VENV)/.ready
	python tests/packaging/check_install.py wheel sdist git --python $(or $(PYTHONS),python)

$(VENV)/.ready:
	$(PYTHON) -m venv $(VENV)
	python -m pip install --quiet "pip>=25.1" "maturin>=1.9.4,<2"
	touch $@

$(VENV)/.group-%: pyproject.toml $(VENV)/.ready
	python -m pip install --quiet --group $*
	touch $@
