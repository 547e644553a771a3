# Needs only Python 3.15 or later. Everything else is installed into .venv from requirements/.

PORT ?= 8000
PYTHON ?= $(shell for python in python3 python3.15; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null \
	&& echo $$python && break; done)
PY := .venv/bin/python
PIP := $(PY) -m pip --quiet --disable-pip-version-check
PYTEST := $(PY) -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal

.PHONY: run demo test test-all test-postgres lint bench lock
.SECONDARY:

run: .venv/dnwm.done
	@exec $(PY) manage.py serve --port $(PORT) $(ARGS)

demo: .venv/dnwm.done
	@exec $(PY) manage.py serve --port $(PORT) --demo

# tests/marks.py says which tests are `slow`, and which use the `database`.
test: .venv/dnwm.done .venv/test.done
	$(PYTEST) -m "not slow" $(ARGS)

test-all: .venv/dnwm.done .venv/test.done
	$(PYTEST) $(ARGS)

test-postgres: .venv/dnwm.done .venv/test.done
	$(PY) -m tests.servers $(PYTEST) -m database $(ARGS)

lint: .venv/dnwm.done .venv/lint.done
	$(PY) -m ruff check
	$(PY) -m ruff format --check
	$(PY) -m mypy
	.venv/bin/lint-imports
	DATABASE_URL= DNWM_DATA_DIR=.venv/scratch $(PY) manage.py makemigrations --check --dry-run

bench: .venv/dnwm.done .venv/test.done .venv/bench.done
	$(PY) -m tests.benchmarks $(ARGS)

# After changing pyproject.toml. Needs uv. Add ARGS=--upgrade to move to newer versions.
COMPILE := uv pip compile --quiet --universal --python-version 3.15 --no-header --no-annotate
lock:
	$(COMPILE) pyproject.toml $(addprefix --group ,build test lint bench) \
		-o requirements/versions.txt $(ARGS)
	$(COMPILE) --generate-hashes -c requirements/versions.txt pyproject.toml \
		-o requirements/run.txt
	for group in build test lint bench; do \
		$(COMPILE) --generate-hashes -c requirements/versions.txt --group $$group \
		-o requirements/$$group.txt || exit; done

.venv/venv.done:
	$(or $(PYTHON),$(error Python 3.15 or later is needed. Install it, or set PYTHON)) -m venv .venv
	@touch $@

.venv/%.done: requirements/%.txt .venv/venv.done
	@echo "Installing the locked packages in $<"
	@$(PIP) install --require-hashes --no-deps -r $<
	@touch $@

.venv/dnwm.done: pyproject.toml .venv/run.done .venv/build.done
	@$(PIP) install --no-deps --no-build-isolation --editable .
	@touch $@
