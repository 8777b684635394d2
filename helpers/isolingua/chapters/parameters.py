"""Which of a running notebook's variables are parameters, and which of those the user chose.

A kernel knows no cell tags, only the source of the cells that it has run. So the parameters cell
is recognized in that history, as the longest cell before the set-up that sets `profile`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from isolingua.chapters.cells import (
    INJECTED_MARK,
    assignments,
    literal_assignments,
    offered_names,
    stored_names,
)
from isolingua.chapters.settings import Settings
from isolingua.checked import require

SET_UP = "Chapter("
# Where a chapter of the book comes with another value than the setting's default. Each chapter
# is known by a parameter that only it has.
CHAPTER_DEFAULTS: dict[str, dict[str, Any]] = {
    "example": {"example": 2},
    "gold_languages": {"aligner": "hmm", "target_language": "nl"},
    "models": {"model": None},  # so that a model typed there always wins over a profile's `models`
    "top": {"subwords": True, "senses": True, "sense_method": "translations", "aligner": "hmm"},
}


@dataclass(frozen=True)
class Parameters:
    """`defaults` yield to the profile, and what is `given` wins over it."""

    defaults: dict[str, Any]
    given: dict[str, Any]


def split_parameters(
    values: Mapping[str, Any], kind: type[Settings], explicit: Collection[str] = ()
) -> Parameters:
    """A value is the user's if it is `explicit`, or is not the one that the chapter comes with."""
    shipped = {name: field.default for name, field in kind.model_fields.items()}
    for marker, changes in CHAPTER_DEFAULTS.items():
        if marker in values:
            shipped.update(changes)
    parameters = Parameters(defaults={}, given={})
    for name, value in values.items():
        if value is None:
            continue
        untouched = type(value) is type(shipped[name]) and value == shipped[name]
        if untouched and name not in explicit and name != "profile":
            parameters.defaults[name] = value
        else:
            parameters.given[name] = value
    return parameters


def _parameter_cells(history: Sequence[str]) -> list[int]:
    """Where the parameters cell was run: once, or again after each edit."""
    names = [set(assignments(source)) for source in history]
    candidates = [number for number, found in enumerate(names) if "profile" in found]
    if not candidates:
        return []
    set_ups = [number for number, source in enumerate(history) if SET_UP in source]
    first_set_up = min((number for number in set_ups if number > candidates[0]), default=len(names))
    typed = [
        number
        for number in candidates
        if number == candidates[0] or not history[number].startswith(INJECTED_MARK)
    ]
    longest = max((names[number] for number in typed if number < first_set_up), key=len)
    return [number for number in typed if 2 * len(names[number] & longest) > len(longest)]


def read_parameters(namespace: Mapping[str, Any], kind: type[Settings]) -> Parameters:
    """The parameters among a notebook's `globals()`. A name that is no setting is refused."""
    settings = kind.model_fields
    history = namespace.get("In", [])
    cells = _parameter_cells(history)
    if not cells:
        values = {name: namespace[name] for name in settings if name in namespace}
        return split_parameters(values, kind)

    latest = history[cells[-1]]
    if SET_UP not in latest:
        for name in offered_names(latest):
            require("parameter", name, settings)
    declared = {name for number in cells for name in assignments(history[number])}
    values = {name: namespace[name] for name in settings if name in declared and name in namespace}

    explicit: set[str] = set()
    chosen_in = dict.fromkeys(values, latest)
    reused: set[str] = set()
    for source in history[cells[-1] + 1 :]:
        if source.startswith(INJECTED_MARK):  # papermill only warns of a name that is unknown
            for name in assignments(source):
                require("parameter", name, values)
        names = stored_names(source)
        if names <= settings.keys():
            explicit |= names
            reused -= names
            chosen_in.update(dict.fromkeys(names, source))
        elif SET_UP not in source:
            reused |= names

    # A chapter's own code may have used a parameter's name for something else.
    for name in reused & values.keys():
        values[name] = literal_assignments(chosen_in[name]).get(name, values[name])
    return split_parameters(values, kind, explicit)
