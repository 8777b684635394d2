"""Run one chapter at every point of a grid."""

import itertools
import json
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from isolingua import __version__
from isolingua.chapters.results import read_results, results_table
from isolingua.chapters.settings import Settings, find_shipped, read_yaml, resolve
from isolingua.checked import Checked, require
from isolingua.compute.cache import digest, file_digest
from isolingua.compute.cluster import completed
from isolingua.compute.progress import progress
from isolingua.errors import InputError
from isolingua.io.spreadsheet import write_table
from isolingua.runner import notebooks
from isolingua.runner.execution import execute, failure
from isolingua.runner.notebooks import Notebook


class Grid(Checked):
    chapter: str
    profile: str = "sample"
    parameters: dict[str, Any] = {}
    grid: dict[str, list[Any]]


@dataclass(frozen=True)
class Point:
    labels: dict[str, Any]  # the values that vary, as checked and converted
    parameters: dict[str, Any]
    settings: Settings
    name: str  # changes with the code, the settings and the content of the user's files


def _content(name: str | None) -> Any:
    path = Path(name or "?").expanduser()
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file_digest(file) for file in files if file.is_file()]


def _points(grid: Grid, notebook: Notebook) -> list[Point]:
    declared = notebooks.parameters(notebook)
    for name in (*grid.parameters, *grid.grid):
        require("parameter", name, declared)
        if name in grid.grid and (name in grid.parameters or not grid.grid[name]):
            raise InputError(f"{name} needs either one fixed value or a list of values")
    points = {}
    for values in itertools.product(*grid.grid.values()):
        varied = dict(zip(grid.grid, values, strict=True))
        given = {"profile": grid.profile, **grid.parameters, **varied}
        settings = resolve(given)
        checked = settings.model_dump(mode="json", exclude={"scheduler"})
        models = [settings.source_model, settings.target_model, settings.model]
        inputs = [_content(name) for name in (*settings.input_files(), *models)]
        name = digest(__version__, notebooks.code_digest(notebook), checked, inputs)[:12]
        labels = {key: checked.get(key, value) for key, value in varied.items()}
        points[name] = Point(labels, given, settings, name)
    return list(points.values())


def _attempt(notebook: Notebook, parameters: dict[str, Any]) -> Notebook | str:
    """The executed notebook, or why there is none."""
    try:
        return json.loads(json.dumps(execute(notebook, parameters, quiet=True)))
    except Exception as error:  # a kernel that dies must not take the other points with it
        return f"{type(error).__name__}: {error}"


def _attempt_in(folder: str, notebook: Notebook, parameters: dict[str, Any]) -> Notebook | str:
    """On a worker, relative paths mean what they do where the sweep was started."""
    with suppress(FileNotFoundError):
        os.chdir(folder)
    return _attempt(notebook, parameters)


def _attempts(
    notebook: Notebook, tasks: list[dict[str, Any]], jobs: int, scheduler: Any
) -> Iterator[tuple[int, Notebook | str]]:
    if scheduler is not None:
        arguments = ((str(Path.cwd()), notebook, task) for task in tasks)
        yield from completed(scheduler, _attempt_in, arguments)
        return
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = {pool.submit(_attempt, notebook, task): n for n, task in enumerate(tasks)}
        yield from ((futures[future], future.result()) for future in as_completed(futures))
    finally:
        pool.shutdown(cancel_futures=True)


def sweep(
    grid: str | Path,
    out: str | Path | None = None,
    *,
    profile: str | None = None,
    jobs: int = 1,
    scheduler: Any = None,
) -> pd.DataFrame:
    """Run the points of a grid that `out` lacks; write and return the results of them all.

    A point that fails has one row, with its `status` "failed" and its `error`.

    Args:
        grid: A YAML file, or the name of one that comes with the book.
        out: The folder for the executed notebooks and results.csv; by default runs/GRID.
        profile: Takes the place of the grid's own.
        jobs: Points to run at once on this machine.
        scheduler: A Dask client or a scheduler's address, to run the points on its workers.
    """
    if jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    path = find_shipped(str(grid), "grid", "sweeps")
    values: dict[str, Any] = read_yaml(path) | ({"profile": profile} if profile else {})
    try:
        plan = Grid(**values)
        notebook = notebooks.read_notebook(notebooks.find_chapter(plan.chapter))
        points = _points(plan, notebook)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    folder = Path(out or Path("runs") / path.stem).expanduser()

    missing = [point for point in points if not (folder / f"{point.name}.ipynb").is_file()]
    tasks = [point.parameters for point in missing]
    if "output_folder" in notebooks.parameters(notebook):
        tasks = [p.parameters | {"output_folder": str(folder / p.name)} for p in missing]
    errors: dict[str, str] = {}
    attempts = _attempts(notebook, tasks, jobs, scheduler) if tasks else []
    for number, done in progress("sweeping", attempts, total=len(tasks), unit=" points"):
        point = missing[number]
        if isinstance(done, str):
            errors[point.name] = done
            continue
        kept, failed = (place / f"{point.name}.ipynb" for place in (folder, folder / "failed"))
        failed.unlink(missing_ok=True)
        if cause := failure(done):
            errors[point.name], kept = cause, failed
        notebooks.write_notebook(notebooks.cleaned(done, point.settings.profile, False), kept)

    rows = []
    for point in points:
        found: list[dict[str, Any]] = [{"status": "failed", "error": errors.get(point.name)}]
        if point.name not in errors:
            stored = notebooks.read_notebook(folder / f"{point.name}.ipynb")
            found = [{"status": "ok"} | row for row in read_results(stored)]
        # A row's own label stands: a table of both levels keeps them in a sweep over `level`.
        rows += [{"point": point.name} | point.labels | row for row in found]
    table = results_table(rows, ["point", "status", *plan.grid])
    write_table(table, folder / "results.csv")
    return table.infer_objects()
