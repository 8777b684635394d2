"""Run one chapter at every point of a grid."""

import json
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from isolingua.arguments import type_checked
from isolingua.chapters.messages import WARNING_MARK
from isolingua.chapters.profiles import find_grid
from isolingua.chapters.results import Notebook, Row, outputs, read_results, results_table
from isolingua.chapters.yaml_text import read_yaml
from isolingua.compute.cluster import completed
from isolingua.compute.progress import progress
from isolingua.errors import InputError, warn
from isolingua.io.spreadsheet import write_table
from isolingua.runner import notebooks, prose
from isolingua.runner.execution import EARLIER_OUTPUT
from isolingua.runner.grids import Grid, Point, grid_points
from isolingua.runner.kernel import execute, failure, require_timeout
from isolingua.runner.repository import find_repository
from isolingua.runner.run_folder import held

if TYPE_CHECKING:
    from distributed import Client

Call = tuple[Notebook, dict[str, Any], float | None]


def _attempt(
    notebook: Notebook, parameters: dict[str, Any], timeout: float | None
) -> Notebook | str:
    """The executed notebook, or why there is none."""
    try:
        done = execute(notebook, parameters, quiet=True, timeout=timeout)
    except Exception as error:  # a kernel that does not start must not take other points with it
        return f"{type(error).__name__}: {error}"
    return json.loads(json.dumps(done))


def _attempt_in(folder: str, call: Call) -> Notebook | str:
    """On a worker, relative paths mean what they do where the sweep was started."""
    with suppress(FileNotFoundError):
        os.chdir(folder)
    return _attempt(*call)


def _attempts(
    calls: list[Call], jobs: int, scheduler: "Client | str | None"
) -> Iterator[tuple[int, Notebook | str]]:
    if scheduler is not None and calls:
        here = str(Path.cwd())
        yield from completed(scheduler, _attempt_in, [(here, call) for call in calls])
        return
    pool = ThreadPoolExecutor(jobs)
    try:
        numbers = {pool.submit(_attempt, *call): number for number, call in enumerate(calls)}
        for future in as_completed(numbers):
            yield numbers.pop(future), future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _notebook_of(point: Point, folder: Path) -> Path:
    return folder / f"{point.name}.ipynb"


def _copy_finished(point: Point, folder: Path) -> None:
    """Under `isolingua run` the folder starts empty, but the last run may hold the point."""
    for place in filter(None, os.environ.get(EARLIER_OUTPUT, "").split(os.pathsep)):
        earlier = Path(place)
        if _notebook_of(point, earlier).is_file() and not _notebook_of(point, folder).exists():
            if (earlier / point.name).is_dir():
                shutil.copytree(earlier / point.name, folder / point.name, dirs_exist_ok=True)
            shutil.copy(_notebook_of(point, earlier), folder)


def _call(point: Point, notebook: Notebook, folder: Path, timeout: float | None) -> Call:
    parameters = dict(point.parameters)
    if "output_folder" in notebooks.parameters(notebook):
        parameters["output_folder"] = str(folder / point.name)
    return notebook, parameters, timeout


def _store(point: Point, done: Notebook | str, folder: Path) -> str | None:
    """Keep a point's notebook, and give its error if it has one."""
    if isinstance(done, str):
        return done
    failed = _notebook_of(point, folder / "failed")
    failed.unlink(missing_ok=True)
    cause = failure(done)
    stored = notebooks.cleaned(done, point.settings.profile, publish=False)
    stored, _ = prose.filled(stored)  # a point may well skip a part of its chapter
    notebooks.write_notebook(stored, failed if cause else _notebook_of(point, folder))
    return cause


def _warnings_of(notebook: Notebook) -> list[str]:
    printed = "".join("".join(output.get("text", "")) for output in outputs(notebook))
    lines = [line for line in printed.split("\n") if line.startswith(WARNING_MARK)]
    return [line.removeprefix(WARNING_MARK) for line in lines]


def _rows(points: list[Point], errors: dict[str, str | None], folder: Path) -> list[Row]:
    """The results of all points. Their warnings are given again, each once."""
    rows = []
    warned: dict[str, str] = {}
    for point in points:
        labels = {"point": point.name} | point.labels
        if errors.get(point.name):
            rows.append(labels | {"status": "failed", "error": errors[point.name]})
            continue
        stored = notebooks.read_notebook(_notebook_of(point, folder))
        # A row's own label stands: a table of both levels keeps them in a sweep over `level`.
        rows += [labels | {"status": "ok"} | row for row in read_results(stored)]
        for message in _warnings_of(stored):
            warned.setdefault(message, point.name)
    for message, name in warned.items():
        warn(f"point {name}: {message}")
    return rows


@type_checked
def sweep(
    grid: str | Path,
    out: str | Path | None = None,
    *,
    profile: str | Path | None = None,
    jobs: int = 1,
    scheduler: "Client | str | None" = None,
    timeout: float | None = None,
) -> pd.DataFrame:
    """Run the points of a grid that `out` lacks; write and return the results of them all.

    A point that fails has one row, with its `status` "failed" and its `error`. A point runs again
    when the chapter's code, a setting, one of your files or a model has changed.

    Args:
        grid: A YAML file, or the name of one that comes with the book.
        out: The folder for the executed notebooks and results.csv; by default runs/GRID.
        profile: Takes the place of the grid's own.
        jobs: Points to run at once on this machine.
        scheduler: A Dask client or a scheduler's address, to run the points on its workers.
        timeout: The most seconds that one cell may take; by default there is no limit.
    """
    if jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    require_timeout(timeout)
    find_repository()  # a faulty address is refused before any work
    path = find_grid(str(grid))
    values = read_yaml(path)
    if profile:
        values["profile"] = str(profile)
    try:
        plan = Grid(**values)
        notebook = notebooks.read_notebook(notebooks.find_chapter(plan.chapter))
        points = grid_points(plan, notebook)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    folder = Path(out or Path("runs") / path.stem).expanduser()

    with held(folder):
        for point in points:
            _copy_finished(point, folder)
        missing = [point for point in points if not _notebook_of(point, folder).is_file()]
        calls = [_call(point, notebook, folder, timeout) for point in missing]
        attempts = _attempts(calls, jobs, scheduler)
        errors = {}
        for number, done in progress("sweeping", attempts, total=len(calls), unit=" points"):
            errors[missing[number].name] = _store(missing[number], done, folder)
        table = results_table(_rows(points, errors, folder), ["point", "status", *plan.grid])
        write_table(table, folder / "results.csv")
    return table.infer_objects()
