PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run book test test-quick install

run: $(INSTALLED)  ## Execute every chapter on the sample, and build that site.
	$(BIN)/isolingua run

book: $(INSTALLED)  ## Build the published edition from the stored outputs.
	$(BIN)/isolingua build

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist worksteal

test-quick: $(INSTALLED)  ## Only the tests that start no kernel, browser or cluster.
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m 'not slow'

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable '.[book,cluster,elmo,peft,spacy,test]'
	touch $@
