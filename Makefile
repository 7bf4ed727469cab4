PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# Kernels and nbgrader start programs by name.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: all setup book demo exercises test test-slow lint pins clean
.NOTPARALLEL:

all: book demo

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: try make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

book: $(READY)
	$(BIN)/jupyter-book build . --warningiserror --keep-going --quiet

demo: $(READY)
	rm -rf _build/demo
	$(BIN)/course demo _build/demo

exercises: $(READY)
	$(BIN)/nbgrader generate_assignment '*' --no-db --force --log-level=WARN \
		--CourseDirectory.source_directory=solutions --CourseDirectory.release_directory=exercises

test: $(READY)
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile -m 'not slow'

test-slow: $(READY)
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=book/_ext $(BIN)/lint-imports --no-cache

# PyTorch's CUDA packages are left for it to choose.
pins: $(READY)
	{ head -1 constraints.txt; $(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal \
		--python-version 3.11 --no-annotate --no-header | grep -vE '^(nvidia-|cuda-|triton)'; } > pins.new
	mv pins.new constraints.txt

clean:
	rm -rf _build .venv
