"""Check the parameters of `isolingua run`, and execute its chapters into a folder."""

import math
import os
import sys
import time
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

import pandas as pd

from isolingua.chapters.files import files_written
from isolingua.chapters.outputs import TERMINAL_VARIABLE, Notebook
from isolingua.chapters.parameters import chosen_values
from isolingua.chapters.profiles import find_grid, resolve
from isolingua.chapters.settings import PAIR_LANGUAGES, Settings
from isolingua.chapters.text_languages import with_text_languages
from isolingua.chapters.yaml_text import read_yaml
from isolingua.checked import require
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError
from isolingua.guard import Guard
from isolingua.runner import notebooks, prose
from isolingua.runner.fork_server import fork_server
from isolingua.runner.kernel import execute, failure_message, require_timeout
from isolingua.runner.lanes import side_by_side, thread_limits
from isolingua.runner.repository import find_repository
from isolingua.runner.run_folder import ChapterOutput, gather_results, lock_folder
from isolingua.runner.schedule import Schedule, count_lanes, sample_timings
from isolingua.runner.sharing import FolderHider, input_paths

# Lists the folders of a chapter's last run, where a sweep inside it finds its finished points.
EARLIER_OUTPUT_VARIABLE = "ISOLINGUA_EARLIER_OUTPUT"
SWEEP_PARAMETERS = {"grid", "jobs"}  # those of a chapter that runs a sweep
REPORT_SECONDS = 60  # chapters that run side by side show no bars, so a line shows that they live


@dataclass(frozen=True)
class Task:
    """One notebook to execute, with its checked parameters.

    Attributes:
        path: Where the notebook was read from.
        notebook: Its content.
        given: The user's parameters that this notebook takes.
        settings: What those resolve to under the profile.
        writes_files: Whether it has the parameter `output_folder`.
        inputs: The user's files and folders that it reads.
    """

    path: Path
    notebook: Notebook
    given: dict[str, Any]
    settings: Settings
    writes_files: bool
    inputs: list[str]

    @property
    def is_plain_sample(self) -> bool:
        """Whether it is a chapter of the book under the `sample` profile, with nothing changed."""
        is_chapter = self.path.resolve() in notebooks.chapters()
        return (
            is_chapter and self.given == {"profile": "sample"} and self.inputs == [str(self.path)]
        )

    def part(self, out: Path, guard: Guard) -> ChapterOutput:
        """Return the chapter's part of the run folder `out`: its notebook and its files."""
        chosen = self.writes_files and "output_folder" in self.settings.model_fields_set
        folder = self.settings.output_folder if chosen else None
        return ChapterOutput(out, self.path.stem, folder, guard)


def notebook_settings(notebook: Notebook, given: Mapping[str, Any]) -> Settings:
    """Resolve the settings that a notebook will run with, less its chapter's own defaults."""
    declared = notebooks.parameters(notebook)
    settings_class = notebooks.settings_class(declared)
    edited = chosen_values(declared)
    edited.pop("output_folder", None)  # the cell's value is for Jupyter; a run has its own folder
    settings = resolve(edited | dict(given), settings_class)
    return settings if declared.keys().isdisjoint(PAIR_LANGUAGES) else with_text_languages(settings)


def _find_notebooks(names: Sequence[str], out: Path) -> list[Path]:
    """Find the named notebooks, or all chapters. Refuse any that the run would overwrite."""
    if out.resolve() == (project_root() / "notebooks").resolve():
        raise InputError(f"{out} holds the published chapters; use --publish to replace them")
    by_name: dict[str, Path] = {}
    for path in [notebooks.find_chapter(name) for name in names] or notebooks.chapters():
        if path.resolve() == (out / path.name).resolve():
            raise InputError(f"{path} would be replaced by its own run; choose another --out")
        if not by_name.setdefault(path.stem, path).samefile(path):
            raise InputError(f"{by_name[path.stem]} and {path} have one name; run them apart")
    return list(by_name.values())


def plan_run(names: Sequence[str], given: Mapping[str, Any], out: Path) -> list[Task]:
    """Check a run of these chapters, or of all. A parameter goes to each chapter that has it."""
    sources = {path: notebooks.read_notebook(path) for path in _find_notebooks(names, out)}
    declared = {path: notebooks.parameters(source) for path, source in sources.items()}
    known = dict.fromkeys(name for parameters in declared.values() for name in parameters)
    for name in given.keys() - {"profile"}:
        require("parameter", name, known)
    tasks = []
    for path, source in sources.items():
        taken = {name: value for name, value in given.items() if name in declared[path]}
        settings = notebook_settings(source, {"profile": given["profile"], **taken})
        grid = (
            read_yaml(find_grid(settings.grid)) if declared[path].keys() >= SWEEP_PARAMETERS else {}
        )
        inputs = [str(path), *input_paths(settings, given["profile"], grid)]
        tasks.append(Task(path, source, taken, settings, "output_folder" in declared[path], inputs))
    return tasks


def _report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _execute_task(
    task: Task, output: ChapterOutput, timeout: float | None, shared: dict[str, str], stop: Event
) -> Notebook:
    """Execute one notebook, which writes its files to the staging folder."""
    parameters = dict(task.given)
    if task.writes_files:
        parameters["output_folder"] = str(output.staging)
    earlier = os.pathsep.join([str(output.files), str(output.failed_files)])
    variables = {TERMINAL_VARIABLE: "1", EARLIER_OUTPUT_VARIABLE: earlier, **shared}
    return execute(task.notebook, parameters, timeout=timeout, variables=variables, stop=stop)


def _store_task(task: Task, executed: Notebook, output: ChapterOutput, publish: bool) -> None:
    """Install an executed notebook's output or, if it has failed, keep it under `failed`."""
    name = task.path.stem
    profile = task.settings.profile
    hider = FolderHider(task.inputs, (output.staging, output.files.resolve().name))
    stored = hider.hide_in_notebook(notebooks.clean_notebook(executed, profile, publish=False))
    cause = failure_message(executed)
    if cause:
        stored, _ = prose.fill_notebook(stored)
        output.keep_failure(stored)
        lines = [f"{name} failed: {cause}", f"The notebook so far is {output.failed_notebook}"]
        if output.notebook.exists():
            lines.append(f"The earlier run of {name} is as it was")
        raise InputError("\n".join(lines))
    stored = prose.fill_and_warn(stored, task.path)
    if output.install(stored):
        _report(f"{name} has replaced its earlier run in {output.out}")
    if publish:
        if notebooks.read_notebook(task.path) != task.notebook:
            raise InputError(f"{task.path}: was changed during its run, so it is not published")
        published = notebooks.clean_notebook(executed, profile, publish=True)
        published = hider.hide_in_notebook(published, parameters=False)
        notebooks.write_notebook(prose.fill_to_publish(published, task.path), task.path)
        if task.path.resolve() in notebooks.chapters():
            notebooks.write_cover(executed, project_root())


def _schedule(tasks: Sequence[Task]) -> Schedule:
    """Schedule a run. Only the sample's time and memory are known, so others get one lane."""
    names = [task.path.stem for task in tasks]
    timings = sample_timings() if all(task.is_plain_sample for task in tasks) else {}
    if not timings.keys() >= set(names):
        return Schedule(names, {}, lanes=1)
    return Schedule(names, timings, count_lanes(len(names)))


def _lane_variables(lanes: int) -> AbstractContextManager[dict[str, str]]:
    """Provide the environment variables of kernels that run side by side."""
    if lanes == 1:
        return nullcontext({})
    # The progress bars of two kernels would overwrite each other.
    variables = thread_limits(lanes) | {"TQDM_DISABLE": "1"}
    return fork_server(variables) if sys.platform == "linux" else nullcontext(variables)


def _execute_all(
    parts: Mapping[str, tuple[Task, ChapterOutput]], schedule: Schedule, timeout: float | None
) -> Generator[tuple[str, Notebook], None, None]:
    """Yield each chapter as it ends, for the caller to `finish`. Closing this stops the others."""
    lanes = schedule.lanes
    running = {}
    next_report = math.inf
    with _lane_variables(lanes) as shared, side_by_side(lanes) as (pool, stop):
        while schedule.waiting or schedule.running:
            starting = schedule.start()
            if starting or (lanes > 1 and time.monotonic() > next_report):
                _report(schedule.describe())
                next_report = time.monotonic() + REPORT_SECONDS
            for name in starting:
                running[pool.submit(_execute_task, *parts[name], timeout, shared, stop)] = name
            # Windows notices Ctrl-C only between waits.
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


def run_tasks(
    tasks: Sequence[Task], out: Path, guard: Guard, publish: bool, timeout: float | None
) -> pd.DataFrame:
    """Execute the tasks into `out`, and return every result that the folder then holds."""
    require_timeout(timeout)
    find_repository()  # a faulty address is refused before any work
    parts = {task.path.stem: (task, task.part(out, guard)) for task in tasks}
    for task, output in parts.values():
        output.check(files_written(notebooks.parameters(task.notebook), task.settings))
    if publish:
        Guard(force=True).check(task.path for task in tasks)
    schedule = _schedule(tasks)
    with guard.watching([out / "results.csv"]), lock_folder(out), ExitStack() as stack:
        for _, output in parts.values():
            stack.enter_context(output.staged())
        finished = stack.enter_context(closing(_execute_all(parts, schedule, timeout)))
        for name, executed in finished:
            task, output = parts[name]
            _store_task(task, executed, output, publish)
            results = gather_results(out)
            _report(f"{name} took {schedule.finish(name):.0f} s")
    return results
