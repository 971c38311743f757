# Every target does its own set-up, in .venv and build/. docs/development.md describes them.
PYTHON ?= python3
WERROR ?= OFF
PLUGINS := strings math text

BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
PIP := "$(BIN)/python" -m pip install --quiet
# Editable, and with a build folder that is kept, so that the next build is incremental.
EDITABLE := $(PIP) --no-build-isolation -Ccmake.define.ORTX_WARNINGS_AS_ERRORS=$(WERROR)
sources = git ls-files --cached --others --exclude-standard $(1)

.PHONY: demo test test-packaging lint sanitize fuzz bench dist generate install core clean
.NOTPARALLEL:

demo: install
	ortx demo

test: install .venv/group-test
	python -m pytest -q

test-packaging: dist .venv/group-test
	python -m pytest -q tests/packaging

lint: install .venv/group-lint
	ruff check .
	ruff format --check .
	mypy
	$(call sources,'*.c' '*.cc' '*.h') | xargs clang-format --dry-run --Werror

sanitize: install .venv/group-test
	python tools/sanitize.py $(ARGS)

fuzz: install .venv/group-test
	python fuzz/run.py $(ARGS)

bench: install .venv-peers/installed
	python benchmarks/run_suites.py $(SUITES)

dist: .venv/group-dist
	rm -rf dist build/wheels
	for project in . $(PLUGINS:%=plugins/%); do python -m build --outdir build/wheels $$project || exit; done
	auditwheel repair --wheel-dir dist build/wheels/*.whl
	cp build/wheels/*.tar.gz dist

generate: install
	for project in $(PLUGINS:%=plugins/%) examples/sparse; do ortx generate $$project || exit; done
	python tools/reference.py

install: core $(PLUGINS:%=install-%)
	@python -m compileall -q ortx_core plugins/*/src

core: .venv/group-build
	@echo "Building ortx-core"
	@$(EDITABLE) -Cbuild-dir="$(CURDIR)/build/core" --editable .

install-%:
	@echo "Building ortx-plugin-$*"
	@$(EDITABLE) -Cbuild-dir="$(CURDIR)/build/$*" --editable plugins/$*

# After changing one plugin's declarations or kernels.
plugin-%:
	flock build/$*.lock sh -c 'ortx generate plugins/$* && $(MAKE) --no-print-directory install-$*'

.venv/created:
	$(PYTHON) -m venv .venv
	$(PIP) --upgrade "pip>=25.1"
	@touch $@

.venv/group-%: pyproject.toml .venv/created
	$(PIP) --group $*
	@touch $@

.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet -r $< "$$(python -m pip freeze | grep '^onnxruntime==')"
	@touch $@

clean:
	rm -rf .venv .venv-peers build dist
