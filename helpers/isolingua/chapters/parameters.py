"""Find the parameters among a running notebook's variables, and tell choices from defaults.

A kernel knows no cell tags, only the source of the cells that it has run. So the parameters cell
is recognized in IPython's history, as the longest cell before the set-up that sets `profile`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from isolingua.chapters.cells import (
    INJECTED_MARK,
    assignments,
    literal_assignments,
    parameter_names,
    stored_names,
)
from isolingua.chapters.settings import Settings, with_companions
from isolingua.checked import require

SET_UP_MARK = "Chapter("  # the cell that holds this is the set-up cell
# The chapters of Part II, which have this parameter, ship with defaults in their cell and not None.
PART_TWO_MARK = "start_token"


@dataclass(frozen=True)
class CellParameters:
    """The values of a parameters cell.

    Attributes:
        names: Those of all its parameters.
        defaults: Those that the chapter ships with. The profile overrides them.
        given: Those that the user chose. They override the profile.
    """

    names: list[str]
    defaults: dict[str, Any]
    given: dict[str, Any]


def split_parameters(
    values: Mapping[str, Any], settings_class: type[Settings], explicit: Collection[str] = ()
) -> CellParameters:
    """Split values into defaults and choices. Any but None is a choice, except in Part II."""
    parameters = CellParameters(list(values), defaults={}, given={})
    for name, value in values.items():
        if value is None:
            continue
        default = settings_class.model_fields[name].default
        untouched = type(value) is type(default) and value == default
        is_shipped = PART_TWO_MARK in values and name not in ("profile", "model")
        if untouched and is_shipped and name not in explicit:
            parameters.defaults[name] = value
        else:
            parameters.given[name] = value
    return parameters


def _find_parameter_cells(history: Sequence[str]) -> list[int]:
    """Return the index in the history of each run of the parameters cell."""
    names = [set(assignments(source)) for source in history]
    candidates = [number for number, found in enumerate(names) if "profile" in found]
    if not candidates:
        return []
    set_ups = [number for number, source in enumerate(history) if SET_UP_MARK in source]
    first_set_up = min((number for number in set_ups if number > candidates[0]), default=len(names))
    typed = [
        number
        for number in candidates
        if number == candidates[0] or not history[number].startswith(INJECTED_MARK)
    ]
    longest = max((names[number] for number in typed if number < first_set_up), key=len)
    return [number for number in typed if 2 * len(names[number] & longest) > len(longest)]


def read_parameters(namespace: Mapping[str, Any], settings_class: type[Settings]) -> CellParameters:
    """Read the parameters from a notebook's `globals()`. Refuse a name that is no setting."""
    settings = settings_class.model_fields
    history = namespace.get("In", [])
    cells = _find_parameter_cells(history)
    if not cells:
        values = {name: namespace[name] for name in settings if name in namespace}
        return split_parameters(values, settings_class)

    latest = history[cells[-1]]
    if SET_UP_MARK not in latest:
        for name in parameter_names(latest):
            require("parameter", name, settings)
    assigned = [name for number in cells for name in assignments(history[number])]
    declared = with_companions(assigned)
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
        elif SET_UP_MARK not in source:
            reused |= names

    # A chapter's own code may have used a parameter's name for something else.
    for name in reused & values.keys():
        values[name] = literal_assignments(chosen_in[name]).get(name, values[name])
    return split_parameters(values, settings_class, explicit)
