"""The chapters as files: finding them, reading their parameters, and storing them clean."""

import ast
import base64
import json
from pathlib import Path
from typing import Any

from isolingua.atomic import replacing
from isolingua.checked import unknown
from isolingua.compute.cache import digest
from isolingua.datasets.resources import project_root

INJECTED_MARK = "# Parameters\n"  # how papermill starts the cell that it adds
FORWARDED = "ISOLINGUA_TERMINAL"  # set for kernels whose standard error goes to a terminal
Notebook = dict[str, Any]


def chapters() -> list[Path]:
    return sorted((project_root() / "notebooks").glob("[0-9]*.ipynb"))


def find_chapter(name: str) -> Path:
    """By its number, its name, both, or the path of a notebook."""
    if name.endswith(".ipynb") and Path(name).expanduser().is_file():
        return Path(name).expanduser()
    for path in chapters():
        if Path(name).stem.zfill(2) in (path.stem, *path.stem.split("_", 1)):
            return path
    raise unknown("chapter", name, (path.stem for path in chapters()))


def read_notebook(path: Path) -> Notebook:
    return json.loads(path.read_text(encoding="utf-8"))


def write_notebook(notebook: Notebook, path: Path) -> None:
    import nbformat

    with replacing(path) as scratch:
        nbformat.write(nbformat.from_dict(notebook), scratch)


def tagged(cell: dict[str, Any], tag: str) -> bool:
    return tag in cell["metadata"].get("tags", ())


def write_cover(notebook: Notebook, project: Path) -> None:
    """Copy the figure of a cell tagged `cover` to where the introduction and README show it."""
    outputs = (
        out for cell in notebook["cells"] if tagged(cell, "cover") for out in cell["outputs"]
    )
    for out in outputs:
        if image := out.get("data", {}).get("image/png"):
            (project / "book" / "_static" / "cover.png").write_bytes(base64.b64decode(image))


def literal_assignments(source: str) -> dict[str, Any]:
    """The values that a cell sets, if `name = literal` is all that it does."""
    try:
        lines: list[Any] = ast.parse(source).body
        return {line.targets[0].id: ast.literal_eval(line.value) for line in lines}
    except (SyntaxError, AttributeError, ValueError):
        return {}


def parameters(notebook: Notebook) -> dict[str, Any]:
    cells = (cell for cell in notebook["cells"] if tagged(cell, "parameters"))
    return literal_assignments("\n".join("".join(cell["source"]) for cell in cells))


def code_digest(notebook: Notebook) -> str:
    """Changes with the code of any cell, but not with its comments or layout."""
    cells = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    code = ("".join(cell["source"]) for cell in cells if not tagged(cell, "injected-parameters"))
    return digest([_tidied(source) for source in code])


def _tidied(source: str) -> str:
    try:
        return ast.unparse(ast.parse(source))
    except SyntaxError:  # IPython's magics
        return source


def cleaned(notebook: Notebook, profile: str, publish: bool) -> Notebook:
    """Without progress bars, timestamps and paths; to publish, also without the injected cell."""
    dropped = "injected-parameters" if publish else ""
    cells = [cell for cell in notebook["cells"] if not tagged(cell, dropped)]
    for cell in cells:
        kept = {name: value for name in ("tags", "mystnb") if (value := cell["metadata"].get(name))}
        cell["metadata"] = kept
        if cell["cell_type"] == "code":
            cell["outputs"] = [out for out in cell["outputs"] if out.get("name") != "stderr"]
    metadata = {name: notebook["metadata"][name] for name in ("kernelspec", "language_info")}
    metadata["isolingua"] = {"profile": profile, "code": code_digest(notebook)}
    return {**notebook, "cells": cells, "metadata": metadata}
