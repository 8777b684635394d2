"""The chapters as files: finding them, reading their parameters, and storing them clean."""

import ast
import base64
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import create_model

from isolingua.atomic import replacing
from isolingua.chapters.cells import assignments, literal_assignments
from isolingua.chapters.results import Notebook
from isolingua.chapters.settings import Settings
from isolingua.checked import unknown
from isolingua.compute.cache import digest
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError

Cell = dict[str, Any]
INJECTED = "injected-parameters"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def chapters() -> list[Path]:
    return sorted((project_root() / "notebooks").glob("[0-9]*.ipynb"))


def find_chapter(name: str) -> Path:
    """By its number, its name, both, or the path of a notebook."""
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
    import nbformat

    with replacing(path) as scratch:
        nbformat.write(nbformat.from_dict(notebook), scratch)


def source_of(cell: Cell) -> str:
    return "".join(cell["source"])


def tagged(cell: Cell, tag: str) -> bool:
    return tag in cell["metadata"].get("tags", ())


def markdown_cell(notebook: Notebook, name: str, text: str, *tags: str) -> Cell:
    """A new cell, in the version of the format that this notebook has."""
    metadata = {"tags": list(tags)} if tags else {}
    cell: Cell = {"cell_type": "markdown", "metadata": metadata, "source": text}
    if notebook["nbformat_minor"] >= 5:
        cell["id"] = f"isolingua-{name}"
    return cell


def write_cover(notebook: Notebook, project: Path) -> None:
    """Copy the figure of a cell tagged `cover` to where the introduction and README show it."""
    covers = [cell for cell in notebook["cells"] if tagged(cell, "cover")]
    for cell in covers:
        for output in cell["outputs"]:
            image = output.get("data", {}).get("image/png")
            if image:
                (project / "book" / "_static" / "cover.png").write_bytes(base64.b64decode(image))


def parameters(notebook: Notebook) -> dict[str, Any]:
    """The names that the parameters cell sets, with their values; None for one it computes."""
    cells = [cell for cell in notebook["cells"] if tagged(cell, "parameters")]
    source = "\n".join(source_of(cell) for cell in cells)
    literals = literal_assignments(source)
    return {name: literals.get(name) for name in assignments(source) if name[0] != "_"}


def settings_class(names: Iterable[str]) -> type[Settings]:
    """`Settings`, with room for the parameters that a notebook adds. It checks those itself."""
    added: dict[str, Any] = {
        name: (Any, None) for name in names if name not in Settings.model_fields
    }
    return create_model("Settings", __base__=Settings, **added) if added else Settings


def code_digest(notebook: Notebook) -> str:
    """Changes with the code of any cell, but not with its comments or layout."""
    code = []
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and not tagged(cell, INJECTED):
            code.append(_tidied(source_of(cell)))
    return digest(code)


def _tidied(source: str) -> str:
    try:
        return ast.unparse(ast.parse(source))
    except SyntaxError:  # IPython's magics
        return source


def _cleaned_cell(cell: Cell) -> Cell:
    metadata = cell["metadata"]
    kept = {name: metadata[name] for name in ("tags", "mystnb") if metadata.get(name)}
    cell = cell | {"metadata": kept}
    if cell["cell_type"] == "code":
        cell["outputs"] = [output for output in cell["outputs"] if output.get("name") != "stderr"]
    return cell


def cleaned(notebook: Notebook, profile: str, publish: bool) -> Notebook:
    """Without progress bars, timestamps and paths; to publish, also without the injected cell."""
    cells = [cell for cell in notebook["cells"] if not (publish and tagged(cell, INJECTED))]
    metadata = {
        "kernelspec": notebook["metadata"].get("kernelspec", KERNEL),
        "language_info": notebook["metadata"].get("language_info", {"name": "python"}),
        "isolingua": {"profile": profile, "code": code_digest(notebook)},
    }
    return {**notebook, "cells": [_cleaned_cell(cell) for cell in cells], "metadata": metadata}
