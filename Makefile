PYTHON ?= python3
BIN := .venv/bin
WERROR ?= OFF
PLUGINS := strings math text

# Editable installs that keep their build folders, so that the next build is incremental.
INSTALL = PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pip install --quiet --no-deps --no-build-isolation \
	-Ccmake.define.ORTX_WARNINGS_AS_ERRORS=$(WERROR)

core:
	$(INSTALL) -Cbuild-dir="$(CURDIR)/build/core" --editable .

plugin-%:
	flock build/$*.lock sh -c '$(BIN)/ortx generate plugins/$* && $(INSTALL) -Cbuild-dir="$(CURDIR)/build/$*" --editable plugins/$*'
