# `make run` and `make test` need Python 3.11+. See docs/development.md for the rest.

PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint .ci/constraints.txt
NODE_MODULES := bridges/node_modules/.package-lock.json

.PHONY: run demo plugin bundle daemon-jar check-server test test-python test-node test-java lint

run: .venv/.run
	$(BIN)/kitqueue run

demo: .venv/.run
	$(BIN)/kitqueue demo

MAVEN := mvn --batch-mode --no-transfer-progress --file bridges/java

# Needs JDK 21+, and reaches Paper's, PlaceholderAPI's, Vault's and Floodgate's repositories.
plugin:
	$(MAVEN) package -Dpaper
	@echo "The plugin is bridges/java/paper/target/kitqueue-paper.jar"

# The plugin with the daemon inside: one jar for each platform, in dist/.
bundle: plugin .venv/.bundle
	$(BIN)/python -m bundle --plugin bridges/java/paper/target/kitqueue-paper.jar

# The daemon alone, for this machine. Minestom can run it, and the Java tests do.
daemon-jar: .venv/.bundle
	$(BIN)/python -m bundle --platform here

# make check-server JAR=paper.jar OPTIONS=--accept-eula
check-server: $(NODE_MODULES)
	node bridges/server-check/bin/server-check.js "$(JAR)" $(OPTIONS)

test: test-python test-node test-java

test-python: .venv/.dev
	$(BIN)/pytest --numprocesses 2 -rs

# Outside CI, a bridge whose tools are missing is left out, and says so.
needs = $(if $(CI),true,command -v $(1) >/dev/null) || { echo "Skipped: $(1) is not installed."; exit 0; }

test-node: .venv/.dev
	@$(call needs,npm); $(MAKE) $(NODE_MODULES) && cd bridges && npm test && npm run e2e

test-java: .venv/.dev
	@$(call needs,mvn); $(call needs,npm); $(MAKE) $(NODE_MODULES) daemon-jar && \
		$(MAVEN) $(if $(CI),-P minestom) verify

lint: .venv/.dev .venv/.bundle $(NODE_MODULES)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --package bundle
	$(BIN)/lint-imports
	cd bridges && npm run lint && npm run typecheck
	@$(call needs,mvn); $(MAVEN) --non-recursive --quiet spotless:check

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml .ci/constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) --editable .
	touch $@

.venv/.dev: pyproject.toml .ci/constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) --editable ".[dev]"
	touch $@

.venv/.bundle: bundle/requirements.txt | .venv/pyvenv.cfg
	$(INSTALL) --requirement $<
	touch $@

$(NODE_MODULES): bridges/package-lock.json
	cd bridges && npm ci --no-audit --no-fund
