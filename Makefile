VERSION := $(shell cat .python-version)
PYTHON ?= $(if $(shell command -v python$(VERSION)),python$(VERSION),python3)
BIN := .venv/bin
READY := .venv/.ready
# Reordered, the files with a few long tests would start last.
SIDE_BY_SIDE := -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
# Kernels and nbgrader start programs by name.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: all setup book demo exercises test test-slow lint pins clean
.NOTPARALLEL:

all: book demo

setup: $(READY)

$(READY): pyproject.toml constraints.txt .python-version
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version.startswith("$(VERSION).") else "Python $(VERSION) is needed. Install it, or name it: make PYTHON=/path/to/python")'
	$(BIN)/python -V 2>/dev/null | grep -qF " $(VERSION)." || $(PYTHON) -m venv --clear .venv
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
	$(BIN)/pytest $(SIDE_BY_SIDE) -m 'not slow'

test-slow: $(READY)
	$(BIN)/pytest $(SIDE_BY_SIDE) -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=book/_ext $(BIN)/lint-imports --no-cache

# PyTorch's CUDA packages are left for it to choose.
pins: $(READY)
	{ head -1 constraints.txt; $(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal \
		--python-version $(VERSION) --no-annotate --no-header | grep -vE '^(nvidia-|cuda-|triton)'; } > pins.new
	mv pins.new constraints.txt

clean:
	rm -rf _build .venv
