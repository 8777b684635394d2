"""Fill a notebook's prose with the values of its outputs, and note which run they are from."""

from pathlib import Path

from isolingua.chapters.outputs import Notebook, read_quotes
from isolingua.errors import InputError, warn
from isolingua.guard import Guard, is_ours
from isolingua.runner.notebooks import (
    Cell,
    chapters,
    has_tag,
    markdown_cell,
    read_notebook,
    source_of,
    write_notebook,
)
from isolingua.runner.quotes import escape_markup, fill_spans, has_spans
from isolingua.runner.repository import Repository, find_repository

NOTE_OPENING = "**To run this notebook"
NOTE_TAG = "remove-cell"
PUBLISHED_PROFILE = "book"


def is_note(cell: Cell) -> bool:
    """Return whether this is the generated note under the title."""
    return has_tag(cell, NOTE_TAG) and source_of(cell).startswith(NOTE_OPENING)


def _install_paragraph(repository: Repository | None) -> str:
    """Write the note's paragraph on how to install the package."""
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


def _provenance_paragraph(profile: str | None, published: bool) -> str:
    """Write the note's paragraph on which run the numbers in the text are from."""
    origin = "the published run's" if published else "those of one saved run"
    with_profile = f", with the profile “{escape_markup(profile)}”" if profile else ""
    return (
        f"**The numbers in the text are {origin}**{with_profile}. Running the cells, in Jupyter "
        "or with papermill, uses the `profile` below, and changes the outputs but not the text. "
        "To put your own run's numbers in the text, run all the cells, save the notebook, and "
        "give its path to `isolingua fill`."
    )


def _with_note(notebook: Notebook, published: bool) -> Notebook:
    """Rewrite the note, or add one after the first Markdown cell if the notebook has spans."""
    cells = list(notebook["cells"])
    prose = [number for number, cell in enumerate(cells) if cell["cell_type"] == "markdown"]
    notes = [number for number in prose if is_note(cells[number])]
    paragraphs = [_install_paragraph(find_repository())]
    if any(has_spans(source_of(cells[number])) for number in prose):
        paragraphs.append(_provenance_paragraph(read_quotes(notebook).get("profile"), published))
    elif not notes:
        return notebook
    text = "\n\n".join(paragraphs)
    if notes:
        cells[notes[0]] = cells[notes[0]] | {"source": text}
    else:
        cells.insert(prose[0] + 1, markdown_cell(notebook, "note", text, NOTE_TAG))
    return notebook | {"cells": cells}


def fill_notebook(notebook: Notebook, published: bool = False) -> tuple[Notebook, list[str]]:
    """Fill the spans and the note. Return the notebook, and a message for each faulty span."""
    values = read_quotes(notebook)
    cells = []
    faults = []
    for number, cell in enumerate(notebook["cells"], start=1):
        if cell["cell_type"] == "markdown":
            text, found = fill_spans(source_of(cell), values)
            cell = cell | {"source": text}
            faults += [f"cell {number}: {fault}" for fault in found]
        cells.append(cell)
    return _with_note(notebook | {"cells": cells}, published), faults


def fill_to_publish(notebook: Notebook, path: Path) -> Notebook:
    """Fill a notebook as the published run. Refuse it if a span is faulty."""
    notebook, faults = fill_notebook(notebook, published=True)
    if faults:
        raise InputError(f"{path} cannot be published: {'; '.join(faults)}")
    return notebook


def fill_and_warn(notebook: Notebook, path: Path) -> Notebook:
    """Fill a notebook, and warn of each faulty span."""
    notebook, faults = fill_notebook(notebook)
    for fault in faults:
        warn(f"{path}, {fault}")
    return notebook


def read_filled(path: Path) -> Notebook:
    """Read and fill a notebook: as published, if it is a chapter run with the book's profile."""
    notebook = read_notebook(path)
    profile = read_quotes(notebook).get("profile")
    if path.resolve() in chapters() and profile == PUBLISHED_PROFILE:
        return fill_to_publish(notebook, path)
    return fill_and_warn(notebook, path)


def fill_file(path: Path) -> None:
    """Fill a saved notebook in place, without running it."""
    if not read_quotes(read_notebook(path)):
        raise InputError(f"{path}: has no outputs of chapter.quote; run it and save it first")
    ours = [path] if is_ours(path) else []  # it stays ours, and the user's stays theirs
    with Guard().watching(ours):
        write_notebook(read_filled(path), path)
