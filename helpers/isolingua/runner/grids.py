"""A grid of parameters, and its points. A point's name changes with all that decides its result."""

import itertools
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from isolingua import __version__
from isolingua.chapters import settings as groups
from isolingua.chapters.results import Notebook
from isolingua.chapters.scoring_inputs import labelled_models
from isolingua.chapters.settings import Settings
from isolingua.checked import Checked, require
from isolingua.compute.cache import digest, file_digest
from isolingua.compute.models import find_checkpoint
from isolingua.errors import InputError
from isolingua.runner import notebooks
from isolingua.runner.execution import settings_of

MAX_POINTS = 10_000
PART_ONE = {
    *groups.TextSettings.model_fields,
    *groups.AnchorSettings.model_fields,
    *groups.MappingSettings.model_fields,
} - {"seed", "encoding"}
PART_TWO = {*groups.ScoringSettings.model_fields, *groups.TrainingSettings.model_fields}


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
    name: str


def _content(name: str) -> list[str]:
    path = Path(name).expanduser()
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file_digest(file) for file in files if file.is_file()]


def _revision(model: str) -> str | list[str]:
    try:
        return find_checkpoint(model).revision
    except InputError:  # ELMo's weights; or no model, which a point that needs it will report
        return _content(model)


def _models(settings: Settings, declared: Collection[str]) -> list[str]:
    """Those that a chapter may load. One that has parameters of only one part needs no others."""
    codes = {settings.source_language, settings.target_language}
    if "target_languages" in declared:
        codes |= {"en", "de", *settings.target_languages}
    encoders = [settings.for_language(code).model for code in sorted(codes)]
    encoders += [model for model in (settings.source_model, settings.target_model) if model]
    if settings.aligner == "neural" or "aligner_model" in declared:
        encoders.append(settings.aligner_model)
    maps = not PART_ONE.isdisjoint(declared)
    scores = not PART_TWO.isdisjoint(declared)
    needed = []
    if maps or not scores:
        needed += encoders
    if "models" in declared:
        needed += labelled_models(settings).values()
    elif scores or not maps:
        needed.append(settings.model)
    named = [settings.model, *(language.model for language in settings.languages.values())]
    return needed + [model for model in named if Path(model).expanduser().exists()]


def _require_sound(grid: Grid, declared: Collection[str]) -> None:
    for name in (*grid.parameters, *grid.grid):
        require("parameter", name, declared)
    for name, values in grid.grid.items():
        if name in grid.parameters or not values:
            raise InputError(f"{name} needs either one fixed value or a list of values")
    size = math.prod(len(values) for values in grid.grid.values())
    if size > MAX_POINTS:
        raise InputError(f"has {size:,} points, and the limit is {MAX_POINTS:,}; split the grid")


def grid_points(grid: Grid, notebook: Notebook) -> list[Point]:
    """Each distinct point, with its settings checked."""
    declared = notebooks.parameters(notebook)
    _require_sound(grid, declared)
    code = notebooks.code_digest(notebook)
    content: Callable[[str], object] = cache(_content)
    revision: Callable[[str], object] = cache(_revision)
    points = {}
    for values in itertools.product(*grid.grid.values()):
        varied = dict(zip(grid.grid, values, strict=True))
        given = {"profile": grid.profile, **grid.parameters, **varied}
        settings = settings_of(notebook, given)
        chosen = settings.model_dump(mode="json", exclude={"scheduler"}, exclude_unset=True)
        files = [content(file) for file in settings.input_files()]
        models = [revision(model) for model in _models(settings, declared)]
        name = digest(__version__, code, chosen, files, models)[:12]
        labels = settings.model_dump(mode="json", include=set(varied))
        taken = {key: value for key, value in given.items() if key in declared}
        points[name] = Point(labels, taken, settings, name)
    return list(points.values())
