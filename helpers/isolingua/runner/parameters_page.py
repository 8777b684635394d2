"""Generate the tables of book/parameters.md from the settings, the notebooks and the profiles.

Run it as `python -m isolingua.runner.parameters_page`.
"""

from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from isolingua.chapters.profiles import resolve, shipped_files
from isolingua.chapters.settings import Settings
from isolingua.datasets.resources import project_root
from isolingua.runner import notebooks

MARK = "<!-- The rest is written by `python -m isolingua.runner.parameters_page`. -->\n"


def _format_ranges(numbers: Iterable[int]) -> str:
    """Format ascending numbers as ranges, such as "1–5, 7"."""
    spans = []
    for _, run in groupby(enumerate(numbers), lambda item: item[1] - item[0]):
        members = [number for _, number in run]
        spans.append(str(members[0]) if len(members) == 1 else f"{members[0]}–{members[-1]}")
    return ", ".join(spans)


def _format_value(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_format_value(item) for item in value)
    return f"`{value}`"


def _flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Flatten nested mappings into one, with dotted keys."""
    flat = {}
    for name, value in values.items():
        if isinstance(value, dict):
            flat.update(_flatten(value, f"{prefix}{name}."))
        else:
            flat[prefix + name] = value
    return flat


def _markdown_table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|\n")
    return "".join(lines)


def _format_default(name: str, literals: Mapping[int, Any]) -> str:
    """Format a setting's default, and any other value that a chapter's cell gives it."""
    default = Settings.model_fields[name].default
    if isinstance(default, BaseModel):
        return ", ".join(f"`{key}: {value}`" for key, value in default)
    text = "" if default in (None, {}) else _format_value(default)
    for number, literal in literals.items():
        if literal not in (None, default):
            text += f"{'; ' if text else ''}{_format_value(literal)} in chapter {number}"
    return text


def _group_tables() -> list[str]:
    """Write a section for each group of settings."""
    declared = {}
    for path in notebooks.chapters():
        number = int(path.stem.partition("_")[0])
        notebook = notebooks.read_notebook(path)
        declared[number] = notebooks.parameters(notebook) | notebooks.own_defaults(notebook)
    sections = []
    listed = set()
    for group in Settings.__bases__:
        assert issubclass(group, BaseModel)
        rows = []
        for name, field in group.model_fields.items():
            if name in listed:
                continue
            listed.add(name)
            literals = {number: cell[name] for number, cell in declared.items() if name in cell}
            chapters = _format_ranges(literals) or "profile"
            default = _format_default(name, literals)
            meaning = f"{field.description} Default: {default}." if default else field.description
            rows.append([f"`{name}`", chapters, str(meaning)])
        table = _markdown_table(["Name", "Chapters", "Meaning"], rows)
        sections.append(f"## {group.__doc__}\n\n{table}")
    return sections


def _profile_tables() -> list[str]:
    """Write a section for each profile, with the values that are not the defaults."""
    defaults = _flatten(Settings.model_construct().model_dump())
    sections = ["## What each profile sets\n\nValues that are the defaults are left out.\n"]
    for name in sorted(shipped_files("profiles"), key=lambda name: (name != "sample", name)):
        settings = resolve({"profile": name})
        values = _flatten(settings.model_dump(exclude={"profile"}, exclude_unset=True))
        changed = [key for key in sorted(values) if values[key] != defaults.get(key)]
        rows = [[f"`{key}`", _format_value(values[key])] for key in changed]
        sections.append(f"### {name}\n\n{_markdown_table(['Name', 'Value'], rows)}")
    return sections


def page_path() -> Path:
    return project_root() / "book" / "parameters.md"


def current_page() -> str:
    """Return the page with its opening as written, and its tables generated afresh."""
    opening = page_path().read_text(encoding="utf-8").partition(MARK)[0]
    return "\n".join([opening + MARK, *_group_tables(), *_profile_tables()])


if __name__ == "__main__":
    page_path().write_text(current_page(), encoding="utf-8", newline="\n")
