"""Notebooks as files: find them, read their parameters, and clean them for storing."""

import ast
import base64
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import create_model

from isolingua.atomic import replacing
from isolingua.chapters.cells import assignments, literal_assignments
from isolingua.chapters.outputs import Notebook
from isolingua.chapters.settings import Settings, with_companions
from isolingua.checked import unknown
from isolingua.compute.cache import digest
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError

Cell = dict[str, Any]
INJECTED_TAG = "injected-parameters"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def chapters() -> list[Path]:
    """Return the paths of the book's chapters, in order."""
    return sorted((project_root() / "notebooks").glob("[0-9]*.ipynb"))


def find_chapter(name: str) -> Path:
    """Find a notebook by its path, or a chapter by its number, its name or both."""
    given = Path(name).expanduser()
    if given.suffix == ".ipynb" and given.is_file():
        return given
    for path in chapters():
        number, _, title = path.stem.partition("_")
        if given.stem.zfill(2) in (path.stem, number, title):
            return path
    if given.suffix == ".ipynb":
        raise InputError(f"{name}: no such file")
    raise unknown("chapter", name, [path.stem for path in chapters()])


def read_notebook(path: Path) -> Notebook:
    """Read a notebook as plain JSON."""
    try:
        notebook = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not a notebook: {error.msg}") from None
    except (UnicodeDecodeError, RecursionError):
        raise InputError(f"{path}: not a notebook") from None
    if not isinstance(notebook, dict) or not {"cells", "metadata"} <= notebook.keys():
        raise InputError(f"{path}: not a notebook of format 4; open it in Jupyter and save it")
    return notebook


def write_notebook(notebook: Notebook, path: Path) -> None:
    """Write a notebook atomically, in Jupyter's layout."""
    import nbformat

    with replacing(path) as scratch:
        nbformat.write(nbformat.from_dict(notebook), scratch)


def source_of(cell: Cell) -> str:
    """Return a cell's source as one string."""
    return "".join(cell["source"])


def has_tag(cell: Cell, tag: str) -> bool:
    return tag in cell["metadata"].get("tags", ())


def markdown_cell(notebook: Notebook, name: str, text: str, *tags: str) -> Cell:
    """Create a Markdown cell that is valid in this notebook's format version."""
    metadata = {"tags": list(tags)} if tags else {}
    cell: Cell = {"cell_type": "markdown", "metadata": metadata, "source": text}
    if notebook["nbformat_minor"] >= 5:
        cell["id"] = f"isolingua-{name}"
    return cell


def write_cover(notebook: Notebook, project: Path) -> None:
    """Copy the figure of a cell tagged `cover` to where the introduction and README show it."""
    covers = [cell for cell in notebook["cells"] if has_tag(cell, "cover")]
    for cell in covers:
        for output in cell["outputs"]:
            image = output.get("data", {}).get("image/png")
            if image:
                (project / "book" / "_static" / "cover.png").write_bytes(base64.b64decode(image))


def parameters(notebook: Notebook) -> dict[str, Any]:
    """Return a notebook's parameters, each with its literal value in the cell, or else None."""
    cells = [cell for cell in notebook["cells"] if has_tag(cell, "parameters")]
    source = "\n".join(source_of(cell) for cell in cells)
    literals = literal_assignments(source)
    names = with_companions(assignments(source))
    return {name: literals.get(name) for name in names if not name.startswith("_")}


def own_defaults(notebook: Notebook) -> dict[str, Any]:
    """Return the literal `defaults` that a chapter's set-up cell gives to `Chapter`."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and "Chapter(" in source_of(cell):
            return literal_assignments(source_of(cell)).get("defaults", {})
    return {}


def settings_class(names: Iterable[str]) -> type[Settings]:
    """Return `Settings`, extended to accept a notebook's own parameters, which it checks itself."""
    added: dict[str, Any] = {
        name: (Any, None) for name in names if name not in Settings.model_fields
    }
    return create_model("Settings", __base__=Settings, **added) if added else Settings


def code_digest(notebook: Notebook) -> str:
    """Hash a notebook's code, ignoring comments, layout and injected parameters."""
    code = []
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and not has_tag(cell, INJECTED_TAG):
            code.append(_normalize_source(source_of(cell)))
    return digest(code)


def _normalize_source(source: str) -> str:
    """Strip the comments and the layout from Python source."""
    try:
        return ast.unparse(ast.parse(source))
    except SyntaxError:  # IPython's magics
        return source


def _clean_cell(cell: Cell) -> Cell:
    metadata = cell["metadata"]
    kept = {name: metadata[name] for name in ("tags", "mystnb") if metadata.get(name)}
    cell = cell | {"metadata": kept}
    if cell["cell_type"] == "code":
        cell["outputs"] = [output for output in cell["outputs"] if output.get("name") != "stderr"]
    return cell


def clean_notebook(notebook: Notebook, profile: str, publish: bool) -> Notebook:
    """Strip progress bars, timestamps and paths; to publish, strip the injected cell too."""
    cells = [cell for cell in notebook["cells"] if not (publish and has_tag(cell, INJECTED_TAG))]
    metadata = {
        "kernelspec": notebook["metadata"].get("kernelspec", KERNEL),
        "language_info": notebook["metadata"].get("language_info", {"name": "python"}),
        "isolingua": {"profile": profile, "code": code_digest(notebook)},
    }
    return {**notebook, "cells": [_clean_cell(cell) for cell in cells], "metadata": metadata}
