"""Check the parameters of `isolingua run`, and execute its chapters into a folder."""

import os
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from isolingua.chapters.files import files_written
from isolingua.chapters.outputs import TERMINAL_VARIABLE, Notebook
from isolingua.chapters.parameters import split_parameters
from isolingua.chapters.profiles import find_grid, resolve
from isolingua.chapters.settings import PAIR_LANGUAGES, Settings
from isolingua.chapters.text_languages import with_text_languages
from isolingua.chapters.yaml_text import read_yaml
from isolingua.checked import require
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError
from isolingua.guard import Guard
from isolingua.runner import notebooks, prose
from isolingua.runner.kernel import execute, failure_message, require_timeout
from isolingua.runner.repository import find_repository
from isolingua.runner.run_folder import ChapterOutput, gather_results, lock_folder
from isolingua.runner.sharing import FolderHider, input_paths

# Lists the folders of a chapter's last run, where a sweep inside it finds its finished points.
EARLIER_OUTPUT_VARIABLE = "ISOLINGUA_EARLIER_OUTPUT"
SWEEP_PARAMETERS = {"grid", "jobs"}  # those of a chapter that runs a sweep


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

    def part(self, out: Path, guard: Guard) -> ChapterOutput:
        """Return the chapter's part of the run folder `out`: its notebook and its files."""
        chosen = self.writes_files and "output_folder" in self.settings.model_fields_set
        folder = self.settings.output_folder if chosen else None
        return ChapterOutput(out, self.path.stem, folder, guard)


def notebook_settings(notebook: Notebook, given: Mapping[str, Any]) -> Settings:
    """Resolve the settings that a notebook will run with, less its chapter's own defaults."""
    declared = notebooks.parameters(notebook)
    settings_class = notebooks.settings_class(declared)
    edited = split_parameters(declared, settings_class).given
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


def _run_task(task: Task, output: ChapterOutput, publish: bool, timeout: float | None) -> None:
    """Execute one notebook, and install its output or, if it fails, keep it under `failed`."""
    name = task.path.stem
    profile = task.settings.profile
    parameters = dict(task.given)
    if task.writes_files:
        parameters["output_folder"] = str(output.staging)
    earlier = os.pathsep.join([str(output.files), str(output.failed_files)])
    variables = {TERMINAL_VARIABLE: "1", EARLIER_OUTPUT_VARIABLE: earlier}
    executed = execute(task.notebook, parameters, timeout=timeout, variables=variables)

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


def run_tasks(
    tasks: Sequence[Task], out: Path, guard: Guard, publish: bool, timeout: float | None
) -> pd.DataFrame:
    """Execute the tasks into `out`, and return every result that the folder then holds."""
    require_timeout(timeout)
    find_repository()  # a faulty address is refused before any work
    outputs = [task.part(out, guard) for task in tasks]
    for task, output in zip(tasks, outputs, strict=True):
        output.check(files_written(notebooks.parameters(task.notebook), task.settings))
    if publish:
        Guard(force=True).check(task.path for task in tasks)
    with guard.watching([out / "results.csv"]), lock_folder(out):
        for task, output in zip(tasks, outputs, strict=True):
            _report(f"{task.path.stem} ...")
            start = time.monotonic()
            with output.staged():
                _run_task(task, output, publish, timeout)
            results = gather_results(out)
            _report(f"{task.path.stem} took {time.monotonic() - start:.0f} s")
    return results
