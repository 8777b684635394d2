"""Run a sweep's points, on this machine or on a cluster, and gather their results."""

import json
import os
import shutil
from collections.abc import Collection, Generator
from concurrent.futures import as_completed
from contextlib import closing, suppress
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

import pandas as pd

from isolingua.chapters.outputs import Notebook, Row, read_results, read_warnings, results_table
from isolingua.chapters.profiles import find_grid
from isolingua.chapters.yaml_text import read_yaml
from isolingua.compute.cluster import map_on_cluster
from isolingua.compute.precision import PRECISION_VARIABLE
from isolingua.compute.progress import progress
from isolingua.errors import InputError, warn
from isolingua.guard import Guard
from isolingua.io.spreadsheet import write_table
from isolingua.runner import notebooks, prose
from isolingua.runner.effects import FIGURE, draw_effects, point_scores
from isolingua.runner.execution import EARLIER_OUTPUT_VARIABLE
from isolingua.runner.grids import SweepGrid, SweepPoint, grid_points
from isolingua.runner.kernel import execute, failure_message, require_timeout
from isolingua.runner.lanes import side_by_side, thread_limits
from isolingua.runner.repository import find_repository
from isolingua.runner.run_folder import lock_folder
from isolingua.runner.sharing import FolderHider, input_paths

if TYPE_CHECKING:
    from distributed import Client

# The arguments of `_run_point`: the notebook, its parameters, the precision and the timeout.
PointArguments = tuple[Notebook, dict[str, Any], str, float | None]


def _run_point(
    notebook: Notebook,
    parameters: dict[str, Any],
    precision: str,
    timeout: float | None,
    lanes: int = 1,
    stop: Event | None = None,
) -> Notebook | str:
    """Return the executed notebook, or the error message if the kernel could not run it."""
    variables = {PRECISION_VARIABLE: precision, **thread_limits(lanes)}
    try:
        executed = execute(
            notebook, parameters, quiet=True, timeout=timeout, variables=variables, stop=stop
        )
    except Exception as error:  # a kernel that does not start must not take other points with it
        return f"{type(error).__name__}: {error}"
    return json.loads(json.dumps(executed))


def _run_point_on_worker(folder: str, call: PointArguments) -> Notebook | str:
    """Run a point from the sweep's working folder, so that relative paths mean the same."""
    with suppress(FileNotFoundError):
        os.chdir(folder)
    return _run_point(*call)


def _run_points(
    calls: list[PointArguments], jobs: int, scheduler: "Client | str | None"
) -> Generator[tuple[int, Notebook | str], None, None]:
    """Yield each point's index and outcome as it finishes."""
    if scheduler is not None and calls:
        here = str(Path.cwd())
        yield from map_on_cluster(scheduler, _run_point_on_worker, [(here, call) for call in calls])
        return
    lanes = min(jobs, len(calls))
    with side_by_side(jobs) as (pool, stop):
        numbers = {
            pool.submit(_run_point, *call, lanes, stop): number for number, call in enumerate(calls)
        }
        for future in as_completed(numbers):
            yield numbers.pop(future), future.result()


def _notebook_path(point: SweepPoint, folder: Path) -> Path:
    return folder / f"{point.name}.ipynb"


def _copy_finished(point: SweepPoint, folder: Path) -> None:
    """Copy a finished point from the chapter's last run, as `isolingua run` starts empty."""
    for entry in filter(None, os.environ.get(EARLIER_OUTPUT_VARIABLE, "").split(os.pathsep)):
        earlier = Path(entry)
        if _notebook_path(point, earlier).is_file() and not _notebook_path(point, folder).exists():
            if (earlier / point.name).is_dir():
                shutil.copytree(earlier / point.name, folder / point.name, dirs_exist_ok=True)
            shutil.copy(_notebook_path(point, earlier), folder)


def _point_arguments(
    point: SweepPoint, notebook: Notebook, folder: Path, timeout: float | None, force: bool
) -> PointArguments:
    parameters = dict(point.parameters)
    if "output_folder" in notebooks.parameters(notebook):
        parameters["output_folder"] = str(folder / point.name)
        if force:
            parameters["force"] = True
    return notebook, parameters, point.precision, timeout


def _store_point(
    point: SweepPoint, executed: Notebook | str, folder: Path, guard: Guard, hider: FolderHider
) -> str | None:
    """Store a point's notebook, and return its error message if it failed."""
    if isinstance(executed, str):
        return executed
    failed = _notebook_path(point, folder / "failed")
    guard.remove([failed], folder)
    cause = failure_message(executed)
    stored = notebooks.clean_notebook(executed, point.settings.profile, publish=False)
    stored = hider.hide_in_notebook(stored)
    stored, _ = prose.fill_notebook(stored)  # a point may well skip a part of its chapter
    path = failed if cause else _notebook_path(point, folder)
    with guard.watching([path]):
        notebooks.write_notebook(stored, path)
    return cause


def _rows_described_first(
    point: SweepPoint, notebook: Notebook, declared: Collection[str]
) -> list[Row]:
    """Return a point's results, first those whose labels agree with its parameters.

    A chapter may record a whole table of levels or methods, whichever one its parameters choose.
    """
    chosen = point.settings.model_dump(mode="json", include=set(declared))
    if "iterations" in chosen:
        chosen["normalized"] = point.settings.iterations > 0

    def disagreements(row: Row) -> int:
        return sum(row[name] != chosen[name] for name in row.keys() & chosen.keys())

    return sorted(read_results(notebook), key=disagreements)


def _result_rows(
    points: list[SweepPoint], errors: dict[str, str | None], folder: Path, declared: Collection[str]
) -> list[Row]:
    """Return the results of all points, and repeat each of their warnings once."""
    rows = []
    warned: dict[str, str] = {}
    for point in points:
        labels = {"point": point.name} | point.labels
        if errors.get(point.name):
            rows.append(labels | {"status": "failed", "error": errors[point.name]})
            continue
        stored = notebooks.read_notebook(_notebook_path(point, folder))
        # A row's own label wins, so that a table of both levels survives a sweep over `level`.
        results = _rows_described_first(point, stored, declared)
        rows += [labels | {"status": "ok"} | row for row in results]
        for message in read_warnings(stored):
            warned.setdefault(message, point.name)
    for message, name in warned.items():
        warn(f"point {name}: {message}")
    return rows


def run_grid(
    grid: str | Path,
    out: str | Path | None,
    profile: str | Path | None,
    jobs: int,
    scheduler: "Client | str | None",
    timeout: float | None,
    force: bool,
) -> pd.DataFrame:
    """Check a grid, run its missing points, and write results.csv. See `sweep`."""
    require_timeout(timeout)
    find_repository()  # a faulty address is refused before any work
    path = find_grid(str(grid))
    values = read_yaml(path)
    if profile:
        values["profile"] = str(profile)
    try:
        sweep_grid = SweepGrid(**values)
        notebook = notebooks.read_notebook(notebooks.find_chapter(sweep_grid.chapter))
        points = grid_points(sweep_grid, notebook)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    folder = Path(out or Path("runs") / path.stem).expanduser()

    inputs = {name for point in points for name in input_paths(point.settings)}
    inputs.update(
        input_paths(points[0].settings, str(path), sweep_grid.chapter, sweep_grid.profile)
    )
    guard = Guard(inputs, force)
    hider = FolderHider(inputs, (folder, "."))

    with guard.watching([folder / "results.csv", folder / FIGURE]), lock_folder(folder):
        for point in points:
            _copy_finished(point, folder)
        missing = [point for point in points if not _notebook_path(point, folder).is_file()]
        guard.check(_notebook_path(point, folder / "failed") for point in missing)
        calls = [_point_arguments(point, notebook, folder, timeout, force) for point in missing]
        errors = {}
        with closing(_run_points(calls, jobs, scheduler)) as finished:
            bar = progress("sweeping", finished, total=len(calls), unit=" points")
            for number, executed in bar:
                point = missing[number]
                errors[point.name] = _store_point(point, executed, folder, guard, hider)
        rows = _result_rows(points, errors, folder, notebooks.parameters(notebook))
        table = results_table(hider.hide(rows), ["point", "status", *sweep_grid.grid])
        write_table(table, folder / "results.csv")
        scores = point_scores(table)
        if len(scores) and sweep_grid.grid:
            draw_effects(scores, folder / FIGURE)
        else:
            guard.remove([folder / FIGURE], folder)
    return table.infer_objects()
