# Each target first makes its virtual environment, and remakes it when the dependencies change.
PYTHON ?= python3
VENV ?= .venv
FOLDER ?= workbench
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
KERNELS := kernels-ark-nova kernels-greenville kernels-meadow

.PHONY: $(KERNELS) kernels-learned run serve test test-all lint test-models bench bench-meadow bench-ark-nova bench-mcts bench-learning bench-compiled bench-earlier bench-long bench-workbench results weights first-kernels bands notebooks clean

run: $(VENV)/product
	@$(BIN)/boardlab sweep $(ARGS)

serve: $(VENV)/web
	@mkdir -p "$(FOLDER)"
	@$(BIN)/boardlab serve "$(FOLDER)" $(ARGS)

# Compiling beside the linters uses a core that would idle, and no two test workers then compile the same kernel.
test: $(VENV)/tools
	@$(MAKE) --no-print-directory --jobs 3 lint $(KERNELS) kernels-learned
	$(PYTEST) $(ARGS)

# What fails here is left for the tests to report.
$(KERNELS): kernels-%: $(VENV)/product
	@$(BIN)/boardlab sweep $* --games 1 --jobs 1 --format csv > /dev/null 2>&1 || true

kernels-learned: $(VENV)/product
	@$(BIN)/python -c 'from boardlab.agents.learned.warm_up import warm_up; warm_up()' > /dev/null 2>&1 || true

lint: $(VENV)/tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# After `test`, it runs what that leaves out.
test-all: test
	@$(BIN)/python -m boardlab.experiments.benchmarks.browser
	$(PYTEST) -m 'slow and not thorough' $(ARGS)
	@$(MAKE) --no-print-directory test-models

test-models: $(VENV)/models
	$(BIN)/pytest -m models $(ARGS)

bench: $(VENV)/product
	@$(BIN)/python -m boardlab.experiments.benchmarks $(ARGS)

bench-meadow: $(VENV)/bench
	@$(BIN)/python -m boardlab.experiments.benchmarks.meadow $(ARGS)

bench-ark-nova: $(VENV)/bench
	@$(BIN)/python -m boardlab.experiments.benchmarks.ark_nova $(ARGS)

bench-mcts: $(VENV)/tools
	@$(BIN)/python -m boardlab.experiments.benchmarks.mcts_bot $(ARGS)

bench-learning: $(VENV)/tools
	@$(BIN)/python -m boardlab.experiments.benchmarks.learning $(ARGS)

bench-compiled: $(VENV)/tools
	@$(BIN)/python -m boardlab.experiments.benchmarks.compiled $(ARGS)

bench-earlier: $(VENV)/product
	@$(BIN)/python -m boardlab.experiments.benchmarks.earlier $(ARGS)

bench-long: $(VENV)/tools
	@$(BIN)/python -m boardlab.experiments.benchmarks.long_runs $(ARGS)

bench-workbench: $(VENV)/tools
	@$(BIN)/python -m boardlab.experiments.benchmarks.workbench $(ARGS)

results: $(VENV)/product
	$(BIN)/python -m boardlab.experiments.games.greenville.findings results/greenville --runs runs/greenville
	$(BIN)/python -m boardlab.experiments.games.meadow.findings results/meadow --runs runs/meadow
	$(BIN)/python -m boardlab.experiments.games.ark_nova.findings results/ark-nova --runs runs/ark-nova $(if $(ANIMALS),--animals "$(ANIMALS)")

weights: $(VENV)/tools
	$(BIN)/python -m boardlab.experiments.games.ark_nova.self_play agents/ark_nova/weights.toml $(if $(ANIMALS),--animals "$(ANIMALS)") $(ARGS)
	$(BIN)/python -m boardlab.experiments.games.ark_nova.openings agents/ark_nova/openings.toml

first-kernels: $(VENV)/product
	$(BIN)/python -m boardlab.experiments.games.greenville.first_kernels > $(VENV)/first_kernels.csv
	mv $(VENV)/first_kernels.csv agents/greenville/

bands: $(VENV)/product
	$(BIN)/boardlab check results/bands.toml --update
	$(BIN)/boardlab check results/meadow-bands.toml --update
	$(BIN)/boardlab check results/ark-nova-bands.toml --update --out runs/ark-nova-bands --overwrite

notebooks: $(VENV)/tools
	$(BIN)/python tests/support/notebooks.py notebooks/*.ipynb

clean:
	rm -rf $(VENV) build dist *.egg-info

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "boardlab needs Python 3.11 to 3.14. Name one: make PYTHON=python3.13")'
	@$(PYTHON) -c 'import platform, sys; sys.exit((sys.platform, platform.machine()) == ("darwin", "x86_64") and sys.version_info >= (3, 14) and "On an Intel Mac, boardlab needs Python 3.11 to 3.13. Name one: make PYTHON=python3.13")'
	@$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/product: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	@echo "Installing boardlab into $(VENV) ..." >&2
	@$(INSTALL) --editable . >&2
	@touch $@

$(VENV)/tools: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	@echo "Installing boardlab and its test tools into $(VENV) ..." >&2
	@$(INSTALL) --editable '.[dev]' >&2
	@touch $(VENV)/product $(VENV)/web $@

$(VENV)/web: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	@echo "Installing boardlab and its workbench into $(VENV) ..." >&2
	@$(INSTALL) --editable '.[web]' >&2
	@touch $(VENV)/product $@

$(VENV)/bench: $(VENV)/product
	@echo "Installing the bench extra into $(VENV) ..." >&2
	@$(INSTALL) --editable '.[bench]' >&2
	@touch $@

$(VENV)/models: $(VENV)/tools
	@echo "Installing the embed extra into $(VENV) ..." >&2
	@$(INSTALL) --editable '.[dev,embed]' >&2
	@touch $@
