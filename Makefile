PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: run test test-browsers test-installed test-vps test-docker lint bench catalogues snapshots pictures pins

run: $(VENV)/.run
	$(BIN)/mia serve --home . $(ARGS)

# Without bytecode, each worker and each of the many servers that the tests start would compile everything again.
# Many tests wait for a browser or a real timer, so it takes four workers to keep two cores busy.
test: $(VENV)/.test
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 4 --dist worksteal $(ARGS)

# Needs firefox-esr, webkit2gtk-driver, xvfb, chromium and npm.
test-browsers: $(VENV)/.test build/axe
	$(BIN)/pytest tests/web/other_browsers.py $(ARGS)
	ALL_TAPS=1 $(BIN)/pytest -n 3 --dist worksteal tests/web/test_unmeant_taps.py -k two_taps_on_any

build/axe:
	npm install --silent --no-save --no-audit --ignore-scripts --prefix $@ axe-core@4.14.1

test-installed: $(VENV)/.test
	$(BIN)/pytest tests/end_to_end/installed.py $(ARGS)

# These two need root. The Debian that they run on is built once, and kept in build/vps.
test-vps: $(VENV)/.test build/vps/debian
	$(BIN)/pytest -n 3 --dist worksteal tests/vps/installer.py $(ARGS)

test-docker: $(VENV)/.test build/vps/debian
	$(BIN)/pytest tests/vps/docker.py $(ARGS)

build/vps/debian: tests/vps/build-image
	tests/vps/build-image $(CURDIR)/$@ && touch $@

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy deploy/installer
	$(BIN)/lint-imports

bench: $(VENV)/.test
	$(BIN)/python -m tests.bench $(ARGS)

catalogues: $(VENV)/.run
	$(BIN)/python -m tests.tui.catalogues

snapshots: $(VENV)/.test
	UPDATE_SNAPSHOTS=1 $(BIN)/pytest -q tests/tui/test_table_layout.py tests/tui/test_dialog_scenes.py

pictures: $(VENV)/.test
	$(BIN)/python -m tests.tui.table_scenes build/pictures
	$(BIN)/python -m tests.tui.dialog_scenes build/pictures
	$(BIN)/python -m tests.end_to_end.portrait docs/table.gif

# The last NumPy and SciPy for Python 3.11 have no wheels for 3.15, which takes their newest instead.
# On Intel Macs, pyproject.toml pins cryptography.
pins:
	rm -rf .venv-pins && $(PYTHON) -m venv .venv-pins
	.venv-pins/bin/pip install --quiet -e '.[test,lint]'
	{ head -1 constraints.txt; .venv-pins/bin/pip freeze --exclude-editable; } | \
		sed -E 's/^(numpy|scipy)==.*/&; python_version < "3.15"/' | \
		sed -E 's/^cryptography==.*/&; sys_platform != "darwin" or platform_machine != "x86_64"/' > .venv-pins/constraints.txt
	mv .venv-pins/constraints.txt constraints.txt && rm -rf .venv-pins

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Mia needs Python 3.11 or later. Name one: make PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { \
		echo "Debian and Ubuntu ship Python without its venv module. Installing that with apt-get."; \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); $$sudo apt-get update -qq; \
		$$sudo apt-get install -y -qq "python$$($(PYTHON) -c 'import sys; print("%d.%d" % sys.version_info[:2])')-venv"; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) . && touch $@

$(VENV)/.test: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[test]' && touch $@

$(VENV)/.lint: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[test,lint]' && touch $@
