"""The folder of `isolingua run`, where a chapter's part is replaced whole, and only on success."""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from isolingua.chapters.results import Notebook, read_results, results_table
from isolingua.errors import InputError
from isolingua.io.spreadsheet import write_table
from isolingua.runner.notebooks import parameters, read_notebook, write_notebook


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Have a folder to oneself. A second run or sweep on it waits."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"waiting for another run in {folder} to end", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def executed_notebooks(folder: Path) -> dict[Path, Notebook]:
    """Those that a run has stored. The folder may hold the user's notebooks too."""
    found = {}
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(InputError):
            notebook = read_notebook(path)
            if "isolingua" in notebook["metadata"]:
                found[path] = notebook
    return found


def gather_results(folder: Path) -> pd.DataFrame:
    """Write results.csv from the notebooks that the folder holds."""
    rows = []
    for path, notebook in executed_notebooks(folder).items():
        origin = {"chapter": path.stem, "profile": notebook["metadata"]["isolingua"]["profile"]}
        rows += [origin | row for row in read_results(notebook)]
    table = results_table(rows, ["chapter", "profile"])
    write_table(table, folder / "results.csv")
    return table


def _files_in(folder: Path) -> list[Path]:
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())


def _remove(folder: Path, file: Path) -> None:
    """Remove a file, and the subfolders that are then empty."""
    (folder / file).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in file.parents[:-1]:
            (folder / parent).rmdir()


class Part:
    """One chapter's notebook and files. It writes to `staging`, and they go to `files` at the end.

    `files` is the run's subfolder for the chapter, unless the user has chosen a folder. Either
    may hold other things, so the notebook's metadata lists the files that are the run's.
    """

    def __init__(self, out: Path, name: str, chosen_folder: str | None) -> None:
        self.out = out
        self.notebook = out / f"{name}.ipynb"
        self.subfolder = out / name
        self.files = Path(chosen_folder).expanduser() if chosen_folder else self.subfolder
        self.staging = out / f".{name}.part"
        self.failed_notebook = out / "failed" / f"{name}.ipynb"
        self.failed_files = out / "failed" / name

    @contextmanager
    def staged(self) -> Iterator[None]:
        """What an attempt leaves in `staging`, if it is not installed, is kept under `failed`."""
        self._set_aside()  # of a run that was killed
        try:
            yield
        finally:
            self._set_aside()

    def _set_aside(self) -> None:
        if self.staging.exists() and _files_in(self.staging):
            shutil.rmtree(self.failed_files, ignore_errors=True)
            self.failed_files.parent.mkdir(exist_ok=True)
            self.staging.rename(self.failed_files)
        shutil.rmtree(self.staging, ignore_errors=True)

    def _relocated(self, notebook: Notebook, folder: Path) -> Notebook:
        """The notebook as if it had written straight to where its files end up."""
        staging = json.dumps(str(self.staging))[1:-1]
        final = json.dumps(str(folder))[1:-1]
        return json.loads(json.dumps(notebook).replace(staging, final))

    def keep_failure(self, notebook: Notebook) -> None:
        shutil.rmtree(self.failed_files, ignore_errors=True)
        write_notebook(self._relocated(notebook, self.failed_files), self.failed_notebook)

    def _earlier_files(self) -> list[tuple[Path, Path]]:
        """The folder and the name of each file that the last run wrote."""
        try:
            notebook = read_notebook(self.notebook)
            facts = notebook["metadata"]["isolingua"]
        except (FileNotFoundError, InputError, KeyError):
            return []
        if "files" in facts:
            folder = self.files if "folder" in facts else self.subfolder
            if facts.get("folder", str(folder.resolve())) != str(folder.resolve()):
                return []  # the user had chosen another folder, which stays as it is
            names = [Path(name) for name in facts["files"]]
            return [(folder, name) for name in names if not name.anchor and ".." not in name.parts]
        if "output_folder" not in parameters(notebook):
            return []
        # With no list, they are the files that are no newer than the notebook.
        ended = self.notebook.stat().st_mtime
        names = _files_in(self.subfolder)
        older = [name for name in names if (self.subfolder / name).lstat().st_mtime <= ended]
        return [(self.subfolder, name) for name in older]

    def install(self, notebook: Notebook, inputs: Iterable[str]) -> bool:
        """Put the new part in place, and say if there was an old one. `inputs` always stay."""
        replaces = self.notebook.exists()
        new_files = _files_in(self.staging)
        kept = {Path(name).expanduser().resolve() for name in inputs}
        kept |= {(self.files / file).resolve() for file in new_files}
        stale = [pair for pair in self._earlier_files() if Path(*pair).resolve() not in kept]

        notebook = self._relocated(notebook, self.files)
        facts = notebook["metadata"]["isolingua"]
        facts["files"] = [file.as_posix() for file in new_files]
        if self.files != self.subfolder:
            facts["folder"] = str(self.files.resolve())
        # The notebook is written first, so that a full disk stops us before anything is replaced.
        new_notebook = self.staging.with_suffix(".new")
        write_notebook(notebook, new_notebook)
        for file in new_files:
            (self.files / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self.staging / file, self.files / file)
        for folder, file in stale:
            _remove(folder, file)
        new_notebook.replace(self.notebook)

        self.failed_notebook.unlink(missing_ok=True)
        shutil.rmtree(self.failed_files, ignore_errors=True)
        with suppress(OSError):  # it may hold other chapters
            self.failed_notebook.parent.rmdir()
        if replaces:  # the site shows the old part
            shutil.rmtree(self.out / "_build", ignore_errors=True)
        return replaces
