"""Read YAML for profiles, grids and parameters. Scalars stay text, so `no` is Norwegian."""

from pathlib import Path
from typing import Any

import yaml

from isolingua.errors import InputError
from isolingua.io.text import read_lines

# Limits that refuse a runaway document quickly. A real profile or grid is far below them.
MAX_DEPTH = 20
MAX_VALUES = 100_000  # an alias counts as the values that it expands to


def _error_at(event: yaml.Event, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]


def _check_size(text: str) -> None:
    """Refuse a document that is too deep or too large, without building it."""
    values = 0
    # For each open list or mapping: its anchor, and the count of values when it opened.
    open_collections: list[tuple[str | None, int]] = []
    anchor_sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, yaml.BaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            anchor_sizes[anchor] = values - before
        elif isinstance(event, yaml.NodeEvent):
            values += anchor_sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(open_collections) > MAX_DEPTH:
            raise _error_at(event, f"it is nested more than {MAX_DEPTH} deep")
        if values > MAX_VALUES:
            raise _error_at(event, f"it holds more than {MAX_VALUES:,} values")


def _load(text: str) -> Any:
    _check_size(text)
    return yaml.load(text, yaml.BaseLoader)


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a YAML file of `name: value` lines. Every scalar is returned as a string."""
    try:
        content = _load("\n".join(read_lines(path)))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}, line {mark.line + 1}" if mark else path
        problem = getattr(error, "problem", error)
        raise InputError(f"{where}: cannot be read as YAML: {problem}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: must hold `name: value` lines")
    return content


def parse_value(name: str, value: Any) -> Any:
    """Parse a list, a mapping or None that a command line gave as text. Keep any other value."""
    if not isinstance(value, str):
        return value
    if value in ("", "null", "None"):
        return None
    if not (value.startswith(("[", "{")) and value.endswith(("]", "}"))):
        return value
    try:
        return _load(value)
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", error)
        raise InputError(f"{name} cannot be read as a list or a mapping: {problem}") from None
