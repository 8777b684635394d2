"""YAML for profiles, grids and parameters. Values stay text, so that `no` is still Norwegian."""

from pathlib import Path
from typing import Any

import yaml

from isolingua.errors import InputError
from isolingua.io.text import read_lines

MAX_DEPTH = 20
MAX_VALUES = 100_000  # an alias counts for all that it stands for


def _refusal(event: yaml.Event, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]


def _require_modest(text: str) -> None:
    """Measure a document without building it."""
    values = 0
    open_collections: list[tuple[str | None, int]] = []  # each one's anchor, and the values before
    anchored: dict[str | None, int] = {}
    for event in yaml.parse(text, yaml.BaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            anchored[anchor] = values - before
        elif isinstance(event, yaml.NodeEvent):
            values += anchored.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(open_collections) > MAX_DEPTH:
            raise _refusal(event, f"it is nested more than {MAX_DEPTH} deep")
        if values > MAX_VALUES:
            raise _refusal(event, f"it holds more than {MAX_VALUES:,} values")


def _load(text: str) -> Any:
    _require_modest(text)
    return yaml.load(text, yaml.BaseLoader)


def read_yaml(path: Path) -> dict[str, Any]:
    """A file of `name: value` lines."""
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
    """Lists, mappings and None arrive as text from a command line."""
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
