"""Run chapters into a folder."""

import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from isolingua.chapters.messages import FORWARDED
from isolingua.chapters.parameters import split_parameters
from isolingua.chapters.profiles import resolve
from isolingua.chapters.results import Notebook
from isolingua.chapters.settings import Settings
from isolingua.checked import require
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError
from isolingua.runner import notebooks, prose
from isolingua.runner.kernel import execute, failure, require_timeout
from isolingua.runner.repository import find_repository
from isolingua.runner.run_folder import Part, gather_results, held

EARLIER_OUTPUT = "ISOLINGUA_EARLIER_OUTPUT"  # where a chapter's sweep finds its finished points


@dataclass(frozen=True)
class Task:
    """One chapter with its parameters, all checked."""

    path: Path
    notebook: Notebook
    given: dict[str, Any]
    settings: Settings
    writes_files: bool

    def part(self, out: Path) -> Part:
        chosen = self.writes_files and "output_folder" in self.settings.model_fields_set
        return Part(out, self.path.stem, self.settings.output_folder if chosen else None)


def settings_of(notebook: Notebook, given: Mapping[str, Any]) -> Settings:
    """What a notebook will make of these parameters, but for its own defaults."""
    declared = notebooks.parameters(notebook)
    kind = notebooks.settings_class(declared)
    typed = split_parameters(declared, kind).given
    typed.pop("output_folder", None)  # the cell's value is for Jupyter; a run has its own folder
    return resolve(typed | dict(given), kind)


def _paths(names: Sequence[str], out: Path) -> list[Path]:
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
    """These chapters, or all. A parameter goes to each of them that has it."""
    sources = {path: notebooks.read_notebook(path) for path in _paths(names, out)}
    declared = {path: notebooks.parameters(source) for path, source in sources.items()}
    known = dict.fromkeys(name for parameters in declared.values() for name in parameters)
    for name in given.keys() - {"profile"}:
        require("parameter", name, known)
    tasks = []
    for path, source in sources.items():
        taken = {name: value for name, value in given.items() if name in declared[path]}
        settings = settings_of(source, {"profile": given["profile"], **taken})
        tasks.append(Task(path, source, taken, settings, "output_folder" in declared[path]))
    return tasks


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    """papermill gives a kernel this process's environment, and takes no other."""
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _run_task(task: Task, part: Part, publish: bool, timeout: float | None) -> None:
    name = task.path.stem
    profile = task.settings.profile
    parameters = dict(task.given)
    if task.writes_files:
        parameters["output_folder"] = str(part.staging)
    earlier = os.pathsep.join([str(part.files), str(part.failed_files)])
    with _environment({FORWARDED: "1", EARLIER_OUTPUT: earlier}):
        done = execute(task.notebook, parameters, timeout=timeout)

    stored = notebooks.cleaned(done, profile, publish=False)
    cause = failure(done)
    if cause:
        stored, _ = prose.filled(stored)
        part.keep_failure(stored)
        lines = [f"{name} failed: {cause}", f"The notebook so far is {part.failed_notebook}"]
        if part.notebook.exists():
            lines.append(f"The earlier run of {name} is as it was")
        raise InputError("\n".join(lines))
    stored = prose.filled_with_warnings(stored, task.path)
    if part.install(stored, task.settings.input_files()):
        _say(f"{name} has replaced its earlier run in {part.out}")
    if publish:
        published = notebooks.cleaned(done, profile, publish=True)
        notebooks.write_notebook(prose.filled_to_publish(published, task.path), task.path)
        if task.path.resolve() in notebooks.chapters():
            notebooks.write_cover(done, project_root())


def run_tasks(
    tasks: Sequence[Task], out: Path, publish: bool = False, timeout: float | None = None
) -> pd.DataFrame:
    """Execute the chapters into `out`. Gives every result that `out` then holds."""
    require_timeout(timeout)
    find_repository()  # a faulty address is refused before any work
    with held(out):
        for task in tasks:
            _say(f"{task.path.stem} ...")
            start = time.monotonic()
            part = task.part(out)
            with part.staged():
                _run_task(task, part, publish, timeout)
            results = gather_results(out)
            _say(f"{task.path.stem} took {time.monotonic() - start:.0f} s")
    return results


def run(
    names: Sequence[str], profile: str, given: Mapping[str, Any], out: Path, publish: bool
) -> pd.DataFrame:
    """Check all the parameters, and then execute these chapters, or all, into `out`."""
    out = out.expanduser()
    tasks = plan_run(names, {"profile": profile, **given}, out)
    return run_tasks(tasks, out, publish)
