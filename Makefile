PYTHON ?= python3
BIN = .venv/bin
export NO_MKDOCS_2_WARNING = 1

.PHONY: serve site check lab test slow lint bench

serve: .venv/has-site
	$(BIN)/mkdocs serve

site: .venv/has-site
	$(BIN)/mkdocs build --strict

check: .venv/has-site
	$(BIN)/mathnotes check

# The learner works on copies, which are never overwritten.
lab: site .venv/has-lab
	cd site/labs && find . -name '*.ipynb' | while read -r notebook; do \
		copy="../../workbook/$${notebook%/*}.ipynb"; \
		[ -e "$$copy" ] || { mkdir -p "$${copy%/*}" && cp "$$notebook" "$$copy"; }; \
	done
	$(BIN)/jupyter lab --notebook-dir workbook $(OPTIONS)

test: .venv/has-site .venv/has-test
	$(BIN)/pytest

slow: .venv/has-site .venv/has-test
	$(BIN)/pytest -m slow --dist load

lint: .venv/has-site .venv/has-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: .venv/has-site .venv/has-test .venv/has-peers
	$(BIN)/python -m tests.benchmarks $(SUITES)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; v = sys.version_info[:2]; (3, 11) <= v <= (3, 14) or sys.exit("mathnotes needs Python 3.11 to 3.14, not %d.%d; name one, as in: make PYTHON=python3.12" % v)'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/has-%: pyproject.toml package.json constraints.txt requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --requirement requirements.txt --editable '.[$*]'
	touch $@
