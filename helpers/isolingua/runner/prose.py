"""Keep a notebook's prose true to its outputs: the values, and a note on whose they are."""

from pathlib import Path

from isolingua.chapters.results import Notebook
from isolingua.errors import InputError, warn
from isolingua.runner.notebooks import (
    Cell,
    chapters,
    markdown_cell,
    read_notebook,
    source_of,
    tagged,
    write_notebook,
)
from isolingua.runner.quotes import as_text, fill_spans, has_spans, quoted_values
from isolingua.runner.repository import Repository, find_repository

NOTE_OPENING = "**To run this notebook"
NOTE_TAG = "remove-cell"
PUBLISHED_PROFILE = "book"


def is_note(cell: Cell) -> bool:
    return tagged(cell, NOTE_TAG) and source_of(cell).startswith(NOTE_OPENING)


def _how_to_run(repository: Repository | None) -> str:
    if repository is None:
        return (
            f"{NOTE_OPENING},** use a clone of the isolingua repository: `make install`, and then "
            "`.venv/bin/jupyter lab`. If you came to Colab from the book, first run the install "
            "line that stands at the top of the chapter's page there."
        )
    return (
        f"{NOTE_OPENING}** on Colab or in a new environment, first run this line in a cell, and "
        f"restart the kernel:\n\n```text\n%{repository.install_line}\n```"
    )


def _whose_numbers(profile: str | None, published: bool) -> str:
    origin = "the published run's" if published else "those of one saved run"
    with_profile = f", with the profile “{as_text(profile)}”" if profile else ""
    return (
        f"**The numbers in the text are {origin}**{with_profile}. Running the cells, in Jupyter "
        "or with papermill, uses the `profile` below, and changes the outputs but not the text. "
        "To put your own run's numbers in the text, run all the cells, save the notebook, and "
        "give its path to `isolingua fill`."
    )


def _with_note(notebook: Notebook, published: bool) -> Notebook:
    """A notebook that has spans gets a note after its first text, if it has none yet."""
    cells = list(notebook["cells"])
    prose = [number for number, cell in enumerate(cells) if cell["cell_type"] == "markdown"]
    notes = [number for number in prose if is_note(cells[number])]
    paragraphs = [_how_to_run(find_repository())]
    if any(has_spans(source_of(cells[number])) for number in prose):
        paragraphs.append(_whose_numbers(quoted_values(notebook).get("profile"), published))
    elif not notes:
        return notebook
    text = "\n\n".join(paragraphs)
    if notes:
        cells[notes[0]] = cells[notes[0]] | {"source": text}
    else:
        cells.insert(prose[0] + 1, markdown_cell(notebook, "note", text, NOTE_TAG))
    return notebook | {"cells": cells}


def filled(notebook: Notebook, published: bool = False) -> tuple[Notebook, list[str]]:
    """The notebook with its outputs' values in its prose, and what is wrong with any span."""
    values = quoted_values(notebook)
    cells = []
    faults = []
    for number, cell in enumerate(notebook["cells"], start=1):
        if cell["cell_type"] == "markdown":
            text, found = fill_spans(source_of(cell), values)
            cell = cell | {"source": text}
            faults += [f"cell {number}: {fault}" for fault in found]
        cells.append(cell)
    return _with_note(notebook | {"cells": cells}, published), faults


def filled_to_publish(notebook: Notebook, path: Path) -> Notebook:
    notebook, faults = filled(notebook, published=True)
    if faults:
        raise InputError(f"{path} cannot be published: {'; '.join(faults)}")
    return notebook


def filled_with_warnings(notebook: Notebook, path: Path) -> Notebook:
    notebook, faults = filled(notebook)
    for fault in faults:
        warn(f"{path}, {fault}")
    return notebook


def read_filled(path: Path) -> Notebook:
    """A chapter in its place is the published one, unless it was saved from another profile."""
    notebook = read_notebook(path)
    profile = quoted_values(notebook).get("profile")
    if path.resolve() in chapters() and profile == PUBLISHED_PROFILE:
        return filled_to_publish(notebook, path)
    return filled_with_warnings(notebook, path)


def fill_file(path: Path) -> None:
    """Bring a saved notebook's prose up to date with its outputs, and run nothing."""
    if not quoted_values(read_notebook(path)):
        raise InputError(f"{path}: has no outputs of chapter.quote; run it and save it first")
    write_notebook(read_filled(path), path)
