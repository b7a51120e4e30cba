PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
INSTALLED := .venv/installed

.PHONY: demo laptop conda check test lint test-conda test-elsewhere test-slurm bench gallery rule-graph install lock

demo: $(INSTALLED)
	"$(BIN)/snakemake" --cores all --config scale=demo

laptop: $(INSTALLED)
	"$(BIN)/snakemake" --cores all --config scale=laptop

# For --use-conda, on a machine that has none. It goes into the venv.
conda: .venv/bin/conda

.venv/bin/conda: | $(INSTALLED)
	"$(BIN)/uv" run --quiet --no-project --isolated --with py-rattler==0.28.0 envs/install_conda.py "$(CURDIR)/.venv/conda"
	ln -sf ../conda/bin/conda $@

# One thread each, since the workers already fill the cores.
PYTEST := OMP_NUM_THREADS=1 "$(BIN)/pytest" --numprocesses auto --maxprocesses 4 --dist loadfile

check: lint
	$(PYTEST) -m "not slow"

test: lint
	$(PYTEST) -m "not (conda or demo or slurm)"

lint: $(INSTALLED)
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	"$(BIN)/snakefmt" --check Snakefile workflow
	"$(BIN)/snakemake" --lint

# Each builds the demo again, and compares the result tables with the local ones.
test-conda: demo conda
	"$(BIN)/pytest" -m conda tests/workflow

test-elsewhere: demo
	"$(BIN)/pytest" -m demo tests/workflow

test-slurm: demo
	"$(BIN)/pytest" -m slurm tests/workflow

bench: $(INSTALLED)
	"$(BIN)/python" -m benchmarks

# Brings the laptop run up to date, and records it in figures/ and docs/findings.md.
gallery: laptop
	"$(BIN)/python" docs/record_run.py

# Needs Graphviz.
rule-graph: $(INSTALLED)
	"$(BIN)/snakemake" fig03 fig04 fig05 gp_co2 --rulegraph --config scale=laptop | dot -Tpng -Gdpi=70 -o figures/manual/rule-graph.png

install: $(INSTALLED)

$(INSTALLED): requirements.lock pyproject.toml
	@$(PYTHON) envs/check_python.py
	test -x "$(BIN)/uv" || { $(PYTHON) -m venv .venv && "$(BIN)/python" -m pip install --quiet uv; }
	"$(BIN)/uv" pip sync --quiet --compile-bytecode --python "$(BIN)/python" requirements.lock
	"$(BIN)/uv" pip install --quiet --python "$(BIN)/python" --no-deps --editable .
	"$(BIN)/python" -m compileall -q src
	touch $@

lock:
	"$(BIN)/uv" pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --all-extras --group dev pyproject.toml -o requirements.lock
	"$(BIN)/python" envs/pin.py
