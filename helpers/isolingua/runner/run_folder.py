"""The folder of `isolingua run`. A chapter's output is replaced whole, and only on success."""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from isolingua.chapters.outputs import Notebook, read_results, results_table
from isolingua.errors import InputError
from isolingua.io.spreadsheet import write_table
from isolingua.runner.notebooks import read_notebook, write_notebook


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Lock the folder; wait if another run or sweep holds it."""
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
    """Read the notebooks that a run stored in the folder, and skip any others."""
    found = {}
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(InputError):
            notebook = read_notebook(path)
            if "isolingua" in notebook["metadata"]:
                found[path] = notebook
    return found


def gather_results(folder: Path) -> pd.DataFrame:
    """Write results.csv from the folder's executed notebooks, and return its table."""
    rows = []
    for path, notebook in executed_notebooks(folder).items():
        origin = {"chapter": path.stem, "profile": notebook["metadata"]["isolingua"]["profile"]}
        rows += [origin | row for row in read_results(notebook)]
    table = results_table(rows, ["chapter", "profile"])
    write_table(table, folder / "results.csv")
    return table


def _files_in(folder: Path) -> list[Path]:
    """List all the files under a folder, relative to it."""
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())


def _remove(folder: Path, file: Path) -> None:
    """Remove a file, and the subfolders that are then empty."""
    (folder / file).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in file.parents[:-1]:
            (folder / parent).rmdir()


class ChapterOutput:
    """One chapter's executed notebook and files, in the run folder `out`.

    Attributes:
        notebook: The path of the executed notebook. Its metadata lists the files that the run
            wrote, since their folder may hold the user's files too.
        subfolder: The run's subfolder for this chapter.
        files: Where the files end up: `subfolder`, unless the user has chosen a folder.
        staging: Where the chapter writes them while it runs.
        failed_notebook, failed_files: Where a failed attempt is kept.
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
        """Start with an empty `staging`, and move whatever is left there to `failed_files`."""
        self._keep_leftovers()  # a killed run may have left some
        try:
            yield
        finally:
            self._keep_leftovers()

    def _keep_leftovers(self) -> None:
        if self.staging.exists() and _files_in(self.staging):
            shutil.rmtree(self.failed_files, ignore_errors=True)
            self.failed_files.parent.mkdir(exist_ok=True)
            self.staging.rename(self.failed_files)
        shutil.rmtree(self.staging, ignore_errors=True)

    def _replace_staging_path(self, notebook: Notebook, folder: Path) -> Notebook:
        """Return the notebook with `folder` wherever it mentions the staging folder."""
        staging = json.dumps(str(self.staging))[1:-1]
        final = json.dumps(str(folder))[1:-1]
        return json.loads(json.dumps(notebook).replace(staging, final))

    def keep_failure(self, notebook: Notebook) -> None:
        """Store the notebook of a failed attempt, in place of any earlier failure."""
        shutil.rmtree(self.failed_files, ignore_errors=True)
        write_notebook(
            self._replace_staging_path(notebook, self.failed_files), self.failed_notebook
        )

    def _earlier_files(self) -> list[tuple[Path, Path]]:
        """Return the folder and the name of each file that the last run wrote."""
        try:
            metadata = read_notebook(self.notebook)["metadata"]["isolingua"]
        except (FileNotFoundError, InputError, KeyError):
            return []
        folder = self.files if "folder" in metadata else self.subfolder
        if metadata.get("folder", str(folder.resolve())) != str(folder.resolve()):
            return []  # the user had chosen another folder, which stays as it is
        names = [Path(name) for name in metadata.get("files", [])]
        return [(folder, name) for name in names if not name.anchor and ".." not in name.parts]

    def install(self, notebook: Notebook, inputs: Iterable[str]) -> bool:
        """Move the notebook and the staged files into place, and delete the last run's other files.

        Args:
            notebook: The executed notebook.
            inputs: The user's input files, which are never deleted as stale.

        Returns:
            Whether an earlier run was replaced.
        """
        replaces = self.notebook.exists()
        new_files = _files_in(self.staging)
        kept = {Path(name).expanduser().resolve() for name in inputs}
        kept |= {(self.files / file).resolve() for file in new_files}
        stale = [pair for pair in self._earlier_files() if Path(*pair).resolve() not in kept]

        notebook = self._replace_staging_path(notebook, self.files)
        metadata = notebook["metadata"]["isolingua"]
        metadata["files"] = [file.as_posix() for file in new_files]
        if self.files != self.subfolder:
            metadata["folder"] = str(self.files.resolve())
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
        if replaces:  # the site shows the earlier run
            shutil.rmtree(self.out / "_build", ignore_errors=True)
        return replaces
