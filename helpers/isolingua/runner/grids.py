"""A sweep's grid of parameters, and its points."""

import itertools
import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from isolingua import __version__
from isolingua.chapters import setting_groups as groups
from isolingua.chapters.outputs import Notebook
from isolingua.chapters.settings import Settings
from isolingua.checked import Checked, require
from isolingua.compute.cache import digest, file_digest
from isolingua.compute.models import find_checkpoint
from isolingua.compute.precision import pick_precision
from isolingua.errors import InputError
from isolingua.lm.report import label_models
from isolingua.runner import notebooks
from isolingua.runner.execution import notebook_settings

MAX_POINTS = 10_000  # each is checked before any runs, and then takes a kernel
LONGEST_VALUE = 30  # characters, in a point's name
LONGEST_NAME = 120
# The settings that show which of the book's parts a notebook belongs to. Both parts have the two
# that are left out.
PART_ONE_SETTINGS = {
    *groups.TextSettings.model_fields,
    *groups.AnchorSettings.model_fields,
    *groups.MappingSettings.model_fields,
} - {"seed", "encoding"}
PART_TWO_SETTINGS = {*groups.ScoringSettings.model_fields, *groups.TrainingSettings.model_fields}


class SweepGrid(Checked):
    """The content of a grid file: the fixed `parameters`, and the values that `grid` varies."""

    chapter: str
    profile: str = "sample"
    parameters: dict[str, Any] = {}
    grid: dict[str, list[Any]]


@dataclass(frozen=True)
class SweepPoint:
    """One combination of a grid's values.

    Attributes:
        labels: The values that vary, checked and converted.
        parameters: The values to inject into the notebook.
        settings: What those resolve to under the profile.
        precision: That of its encoders, on whichever machine it runs.
        name: Its labels, and a hash of all that decides the result: the settings, the code, input
            files and models.
    """

    labels: dict[str, Any]
    parameters: dict[str, Any]
    settings: Settings
    precision: str
    name: str


def _file_digests(name: str) -> list[str]:
    """Hash a file, or each file of a folder."""
    path = Path(name).expanduser()
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file_digest(file) for file in files if file.is_file()]


def _model_revision(model: str) -> str | list[str]:
    """Return a model's revision, or else the hashes of the files at that path."""
    try:
        return find_checkpoint(model).revision
    except InputError:  # ELMo's weights; or no model, which a point that needs it will report
        return _file_digests(model)


def _models_used(settings: Settings, declared: Collection[str]) -> list[str]:
    """List the models that a notebook may load, judging by the parameters that it declares."""
    codes = {settings.source_language, settings.target_language}
    if "target_languages" in declared:
        codes |= {"en", "de", *settings.target_languages}
    encoders = [settings.for_language(code).model for code in sorted(codes)]
    encoders += [model for model in (settings.source_model, settings.target_model) if model]
    if settings.aligner == "neural" or "aligner_model" in declared:
        encoders.append(settings.aligner_model)
    if "shared_model" in declared:
        encoders.append(settings.shared_model)
    in_part_one = not PART_ONE_SETTINGS.isdisjoint(declared)
    in_part_two = not PART_TWO_SETTINGS.isdisjoint(declared)
    needed = []
    if in_part_one or not in_part_two:
        needed += encoders
    if "models" in declared:
        needed += label_models(settings.models or [settings.model]).values()
    elif in_part_two or not in_part_one:
        needed.append(settings.model)
    named = [settings.model, *(language.model for language in settings.languages.values())]
    return needed + [model for model in named if Path(model).expanduser().exists()]


def _check_grid(grid: SweepGrid, declared: Collection[str]) -> None:
    """Refuse unknown parameters, empty or doubly given ones, and too many points."""
    for name in (*grid.parameters, *grid.grid):
        require("parameter", name, declared)
    for name, values in grid.grid.items():
        if name in grid.parameters or not values:
            raise InputError(f"{name} needs either one fixed value or a list of values")
    size = math.prod(len(values) for values in grid.grid.values())
    if size > MAX_POINTS:
        raise InputError(f"has {size:,} points, and the limit is {MAX_POINTS:,}; split the grid")


def _spell(labels: dict[str, Any]) -> str:
    """Spell a point's values for a file's name. A path loses its folders."""
    parts = []
    for name, value in labels.items():
        last_part = re.split(r"[/\\]", str(value).rstrip("/\\"))[-1]
        spelling = "-".join(re.findall(r"[A-Za-z0-9.]+", last_part))
        parts.append(f"{name}={spelling[:LONGEST_VALUE]}")
    return ",".join(parts)[:LONGEST_NAME]


def grid_points(grid: SweepGrid, notebook: Notebook) -> list[SweepPoint]:
    """Return the distinct points of a grid, each with its settings checked."""
    declared = notebooks.parameters(notebook)
    _check_grid(grid, declared)
    code = notebooks.code_digest(notebook)
    content: Callable[[str], object] = cache(_file_digests)
    revision: Callable[[str], object] = cache(_model_revision)
    points = {}
    for values in itertools.product(*grid.grid.values()):
        varied = dict(zip(grid.grid, values, strict=True))
        given = {"profile": grid.profile, **grid.parameters, **varied}
        settings = notebook_settings(notebook, given)
        chosen = settings.model_dump(
            mode="json", exclude={"scheduler", "force"}, exclude_unset=True
        )
        files = [content(file) for file in settings.input_files()]
        models = [revision(model) for model in _models_used(settings, declared)]
        precision = pick_precision(settings.device)
        checked = settings.model_dump(mode="json", include=set(varied))
        labels = {name: checked[name] for name in varied}
        state = digest(__version__, code, chosen, files, models, precision)[:8]
        name = f"{_spell(labels)}_{state}"
        taken = {key: value for key, value in given.items() if key in declared}
        points[name] = SweepPoint(labels, taken, settings, precision, name)
    return list(points.values())
