"""Build the book from notebooks that have already been executed."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from isolingua.chapters.results import Notebook
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError, warn
from isolingua.runner.notebooks import (
    chapters,
    markdown_cell,
    source_of,
    write_cover,
    write_notebook,
)
from isolingua.runner.prose import filled, read_filled
from isolingua.runner.quotes import NO_VALUE, quoted_values
from isolingua.runner.repository import find_repository
from isolingua.runner.run_folder import executed_notebooks, held

TITLE = re.compile(r"^# \S", re.MULTILINE)


def _titled(notebook: Notebook, name: str) -> Notebook:
    """A page needs a title to be listed in the contents."""
    prose = [source_of(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    if any(TITLE.search(text) for text in prose):
        return notebook
    plain_name = re.sub(r"([^\w\s]|_)", r"\\\1", name)
    title = markdown_cell(notebook, "title", f"# {plain_name}")
    return notebook | {"cells": [title, *notebook["cells"]]}


def _add_pages(source: Path, pages: dict[Path, Notebook]) -> None:
    """Put the user's notebooks first in the contents."""
    entries = []
    for path, notebook in pages.items():
        notebook, _ = filled(notebook)
        write_notebook(_titled(notebook, path.stem), source / "notebooks" / path.name)
        entries.append({"file": f"notebooks/{path.name}"})
    contents = yaml.safe_load((source / "_toc.yml").read_text(encoding="utf-8"))
    contents["parts"].insert(0, {"caption": "Your notebooks", "chapters": entries})
    (source / "_toc.yml").write_text(yaml.safe_dump(contents), encoding="utf-8")


def _mark_absent_values(book: Path, name: str, notebook: Notebook) -> None:
    """The other pages quote the chapters, and an older run may lack a value that they ask for."""
    values = quoted_values(notebook)
    role = re.compile(rf"\{{glue:text\}}`\.\./notebooks/{re.escape(name)}::(\w+)[^`]*`")
    for page in sorted(book.glob("*.md")):
        text = page.read_text(encoding="utf-8")
        absent = sorted(set(role.findall(text)) - values.keys())
        if absent:
            warn(f"the page {page.stem} quotes {', '.join(absent)}, which the run's {name} lacks")
            text = role.sub(lambda match: match[0] if match[1] in values else NO_VALUE, text)
            page.write_text(text, encoding="utf-8")


def _assemble(source: Path, executed: dict[str, Path]) -> None:
    project = project_root()
    shutil.copytree(project / "book", source / "book")
    (source / "notebooks").mkdir()
    for path in chapters():
        notebook = read_filled(executed.get(path.name, path))
        write_notebook(notebook, source / "notebooks" / path.name)
        write_cover(notebook, source)
        if path.name in executed:
            _mark_absent_values(source / "book", path.name, notebook)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(project / name, source)


def _jupyter_book(source: Path, output: Path, strict: bool) -> None:
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    command += ["build", str(source), "--path-output", str(output), "-q"]
    if strict:
        command += ["--warningiserror", "--keep-going"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        causes = done.stderr.partition("Traceback")[0] or done.stderr
        raise InputError(f"the book did not build:\n{causes.strip()}")
    if "WARNING" in done.stderr or "ERROR" in done.stderr:
        warn(f"the site is built, but Sphinx says:\n{done.stderr.strip()}")


def _build(output: Path, executed: dict[str, Path], added: dict[Path, Notebook]) -> Path:
    find_repository()  # a faulty address must not cost the site that is there
    for stale in ("source", "html", ".doctrees"):
        shutil.rmtree(output / "_build" / stale, ignore_errors=True)
    source = output / "_build" / "source"
    _assemble(source, executed)
    if added:
        _add_pages(source, added)
    _jupyter_book(source, output, strict=not added)
    return output / "_build" / "html" / "index.html"


def build(run: Path | None = None) -> Path:
    """The front page of the site of a run's folder, or of the published edition.

    A chapter that the run lacks is taken from the published edition. A warning fails the build,
    unless the run holds notebooks of the user's own.
    """
    folder = (run or Path()).expanduser().resolve()
    if run is None or folder == project_root().resolve():
        return _build(folder, {}, {})
    names = [path.name for path in chapters()]
    executed = {name: folder / name for name in names if (folder / name).is_file()}
    stored = executed_notebooks(folder)
    added = {path: notebook for path, notebook in stored.items() if path.name not in names}
    if not executed and not added:
        raise InputError(f"{run}: holds no executed chapter; name the folder of `isolingua run`")
    with held(folder):
        return _build(folder, executed, added)
