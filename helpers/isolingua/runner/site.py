"""Build the book from notebooks that have already been executed."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from isolingua.atomic import unwinding_on_sigterm
from isolingua.chapters.outputs import Notebook, read_quotes
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError, warn
from isolingua.guard import Guard, files_in, start_record
from isolingua.runner.notebooks import (
    chapters,
    markdown_cell,
    source_of,
    write_cover,
    write_notebook,
)
from isolingua.runner.prose import fill_notebook, read_filled
from isolingua.runner.quotes import NO_VALUE
from isolingua.runner.repository import find_repository
from isolingua.runner.run_folder import executed_notebooks, lock_folder, site_folder

TITLE = re.compile(r"^# \S", re.MULTILINE)


def _with_title(notebook: Notebook, name: str) -> Notebook:
    """Give a notebook a title if it has none, since the table of contents needs one."""
    prose = [source_of(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    if any(TITLE.search(text) for text in prose):
        return notebook
    plain_name = re.sub(r"([^\w\s]|_)", r"\\\1", name)
    title = markdown_cell(notebook, "title", f"# {plain_name}")
    return notebook | {"cells": [title, *notebook["cells"]]}


def _add_user_pages(source: Path, pages: dict[Path, Notebook]) -> None:
    """Add the user's notebooks to the source, first in the table of contents."""
    entries = []
    for path, notebook in pages.items():
        notebook, _ = fill_notebook(notebook)
        write_notebook(_with_title(notebook, path.stem), source / "notebooks" / path.name)
        entries.append({"file": f"notebooks/{path.name}"})
    contents = yaml.safe_load((source / "_toc.yml").read_text(encoding="utf-8"))
    contents["parts"].insert(0, {"caption": "Your notebooks", "chapters": entries})
    (source / "_toc.yml").write_text(yaml.safe_dump(contents), encoding="utf-8")


def _mark_absent_values(book: Path, name: str, notebook: Notebook) -> None:
    """Mark the values that other pages quote from a chapter, but that its run lacks."""
    values = read_quotes(notebook)
    role = re.compile(rf"\{{glue:text\}}`\.\./notebooks/{re.escape(name)}::(\w+)[^`]*`")
    for page in sorted(book.glob("*.md")):
        text = page.read_text(encoding="utf-8")
        absent = sorted(set(role.findall(text)) - values.keys())
        if absent:
            warn(f"the page {page.stem} quotes {', '.join(absent)}, which the run's {name} lacks")
            text = role.sub(lambda match: match[0] if match[1] in values else NO_VALUE, text)
            page.write_text(text, encoding="utf-8")


def _assemble_source(source: Path, executed: dict[str, Path]) -> None:
    """Copy the book's source, with the executed chapters in place of the published ones."""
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


def _run_jupyter_book(source: Path, output: Path, strict: bool) -> None:
    """Run `jupyter-book build`. If `strict`, a warning fails it."""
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


def check_site(folder: Path, guard: Guard) -> None:
    """Refuse a folder whose site would replace the user's pages."""
    site = site_folder(folder)
    pages = [*site.glob("book/*.html"), *site.glob("notebooks/*.html")]
    guard.check([site / "index.html", *pages])


def _build_site(
    folder: Path, executed: dict[str, Path], user_notebooks: dict[Path, Notebook], guard: Guard
) -> Path:
    """Build the site afresh, in place of the folder's last one, and return its front page."""
    site = site_folder(folder)
    with unwinding_on_sigterm(), TemporaryDirectory() as name:
        scratch = Path(name)
        source = scratch / "source"
        _assemble_source(source, executed)
        if user_notebooks:
            _add_user_pages(source, user_notebooks)
        _run_jupyter_book(source, scratch, strict=not user_notebooks)
        new_files = guard.move_in(site_folder(scratch), site)
    guard.remove(set(files_in(site)) - set(new_files), site)
    return site / "index.html"


def build(run: Path | None, guard: Guard) -> Path:
    """Build the site of a run's folder or of the published edition, and return its front page.

    A chapter that the run lacks is taken from the published edition. A warning fails the build,
    unless the run holds notebooks of the user's own.
    """
    folder = (run or Path()).expanduser().resolve()
    find_repository()  # a faulty address is refused before any work
    check_site(folder, guard)
    if run is None or folder == project_root().resolve():
        start_record(site_folder(folder).parent)
        return _build_site(folder, {}, {}, guard)
    names = [path.name for path in chapters()]
    executed = {name: folder / name for name in names if (folder / name).is_file()}
    stored = executed_notebooks(folder)
    user_notebooks = {path: notebook for path, notebook in stored.items() if path.name not in names}
    if not executed and not user_notebooks:
        raise InputError(f"{run}: holds no executed chapter; name the folder of `isolingua run`")
    with lock_folder(folder):
        return _build_site(folder, executed, user_notebooks, guard)
