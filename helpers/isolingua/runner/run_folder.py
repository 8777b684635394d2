"""The folder of `isolingua run`. A chapter's output is replaced whole, and only on success."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from isolingua.atomic import replacing, unwinding_on_sigterm
from isolingua.chapters.outputs import Notebook, read_results, results_table
from isolingua.compute.cache import digest
from isolingua.errors import InputError
from isolingua.guard import Guard, files_in, start_record
from isolingua.io.spreadsheet import write_table
from isolingua.runner.notebooks import read_notebook, write_notebook


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Lock the folder; wait if another run or sweep holds it."""
    Guard().check([folder / ".lock"])  # locking empties the file
    start_record(folder)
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


def site_folder(folder: Path) -> Path:
    """Return where the site of a run, or of the published edition, is kept."""
    return folder / "_build" / "html"


class ChapterOutput:
    """One chapter's executed notebook and files, in the run folder `out`.

    Attributes:
        notebook: The path of the executed notebook. Its metadata lists the files that the run
            wrote, since their folder may hold the user's files too.
        subfolder: The run's subfolder for this chapter.
        files: Where the files end up: `subfolder`, unless the user has chosen a folder.
        staging: Where the chapter writes them while it runs.
        failed_notebook, failed_files: Where a failed attempt is kept.
        guard: What may be replaced.
    """

    def __init__(self, out: Path, name: str, chosen_folder: str | None, guard: Guard) -> None:
        self.out = out
        self.guard = guard
        self.notebook = out / f"{name}.ipynb"
        self.subfolder = out / name
        self.files = Path(chosen_folder).expanduser() if chosen_folder else self.subfolder
        self.staging = out / f".{name}.part"
        self.failed_notebook = out / "failed" / f"{name}.ipynb"
        self.failed_files = out / "failed" / name

    def check(self, names: list[str]) -> None:
        """Refuse unless the notebook, these files and those of the last run may be written."""
        names = [*names, *self._earlier_names(self.files)]
        files = [folder / name for folder in (self.files, self.failed_files) for name in names]
        self.guard.check([*files, self.notebook, self.failed_notebook])

    @contextmanager
    def staged(self) -> Iterator[None]:
        """Start with an empty `staging`, and move whatever is left there to `failed_files`."""
        self._keep_leftovers()  # a killed run may have left some
        try:
            with unwinding_on_sigterm():
                yield
        finally:
            self._keep_leftovers()

    def _keep_leftovers(self) -> None:
        for unfinished in list(self.staging.rglob(".*.part")):
            unfinished.unlink()
        if files_in(self.staging):
            self.guard.remove(files_in(self.failed_files), self.out)
            self.guard.move_in(self.staging, self.failed_files)
        shutil.rmtree(self.staging, ignore_errors=True)

    def keep_failure(self, notebook: Notebook) -> None:
        """Store the notebook of a failed attempt, in place of any earlier failure."""
        self.guard.remove(files_in(self.failed_files), self.out)
        with self.guard.watching([self.failed_notebook]):
            write_notebook(notebook, self.failed_notebook)

    def _folder_mark(self, folder: Path) -> str | None:
        """Return what stands for a chosen folder in the metadata, which must show no path."""
        return None if folder == self.subfolder else digest(str(folder.resolve()))

    def _earlier_names(self, folder: Path) -> list[str]:
        """Name the files that the last run wrote, if it wrote them in this folder."""
        try:
            metadata = read_notebook(self.notebook)["metadata"]["isolingua"]
        except (OSError, InputError, KeyError):
            return []
        if metadata.get("folder") != self._folder_mark(folder):
            return []
        names = [Path(name) for name in metadata.get("files", [])]
        return [str(name) for name in names if not name.anchor and ".." not in name.parts]

    def install(self, notebook: Notebook) -> bool:
        """Move the notebook and the staged files into place, and delete the last run's other files.

        Returns:
            Whether an earlier run was replaced.
        """
        replaces = self.notebook.exists()
        new_names = [file.relative_to(self.staging) for file in files_in(self.staging)]
        metadata = notebook["metadata"]["isolingua"]
        metadata["files"] = [name.as_posix() for name in new_names]
        if self.files != self.subfolder:
            metadata["folder"] = self._folder_mark(self.files)
        earlier = {folder: self._earlier_names(folder) for folder in (self.subfolder, self.files)}

        # The notebook is written first, so that a full disk stops us before anything is replaced.
        with self.guard.watching([self.notebook]), replacing(self.notebook) as scratch:
            write_notebook(notebook, scratch)
            new_files = self.guard.move_in(self.staging, self.files)
        for folder, names in earlier.items():
            self.guard.remove({folder / name for name in names} - set(new_files), folder)
        self.guard.remove([self.failed_notebook, *files_in(self.failed_files)], self.out)
        if replaces:  # the site shows the earlier run
            self.guard.remove(files_in(site_folder(self.out)), self.out)
        return replaces
