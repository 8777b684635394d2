"""Keep the user's folders out of executed notebooks and results, which are made to be shared."""

import html
import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from isolingua.chapters.outputs import Notebook
from isolingua.chapters.settings import Settings
from isolingua.guard import real_path
from isolingua.runner.notebooks import INJECTED_TAG, has_tag


def _strings(value: Any) -> Iterator[str]:
    """Yield the strings in any nesting of lists and mappings."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _strings(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)


def _names_a_path(text: str) -> bool:
    """Return whether a value is a path. A bare word is not, even if some folder has its name."""
    path = os.path.expanduser(text)  # noqa: PTH111, as pathlib raises for text that is no path
    has_folder = len(Path(text).parts) > 1
    return os.path.isfile(path) or (has_folder and os.path.isdir(path))  # noqa: PTH112, PTH113


def input_paths(settings: Settings, *more: Any) -> list[str]:
    """List the files and folders, models too, that the settings or `more` values name as inputs."""
    values = [settings.model_dump(exclude={"output_folder"}), *more]
    return [*settings.input_files(), *filter(_names_a_path, _strings(values))]


def _short_name(path: Path, others: Collection[Path]) -> str:
    """Return a path's name, after as few of its folders as tell it from the others."""
    size = 1
    while any(other != path and other.parts[-size:] == path.parts[-size:] for other in others):
        size += 1
    return Path(*path.parts[-size:]).as_posix()


def _spellings(path: str) -> set[str]:
    """Return the ways in which a path may be written in code, in a message or in a table."""
    expanded = Path(path).expanduser()
    plain = {path, str(Path(path)), str(expanded), str(expanded.absolute()), str(real_path(path))}
    in_code = {text.encode("unicode_escape").decode() for text in plain}
    escaped = {html.escape(text, quote=False) for text in plain}
    return {text for text in plain | in_code | escaped if len(Path(text).parts) > 1}


class FolderHider:
    """Cuts the user's paths down to their names, and hides the home and the working folder.

    Args:
        inputs: The paths of the inputs, as they were given.
        output: The folder that the notebook wrote to, and the name to show for it.
    """

    def __init__(self, inputs: Collection[str], output: tuple[Path, str]) -> None:
        located = {path: Path(path).expanduser().absolute() for path in inputs}
        distinct = set(located.values())
        names = {str(Path.cwd()): ".", str(Path.home()): "~", str(output[0]): output[1]}
        names |= {path: _short_name(located[path], distinct) for path in located}
        self._names = {text: name for path, name in names.items() for text in _spellings(path)}
        longest_first = sorted(self._names, key=len, reverse=True)
        choices = "|".join(map(re.escape, longest_first))
        self._pattern = re.compile(rf"(?<![\w./])(?:{choices})(?![\w-])")

    def hide(self, value: Any) -> Any:
        """Return text, or any nesting of lists and dictionaries, without the folders."""
        if isinstance(value, str):
            return self._pattern.sub(lambda match: self._names[match[0]], value)
        if isinstance(value, list):
            return [self.hide(item) for item in value]
        if isinstance(value, dict):
            return {
                key: item if key.startswith("image/") else self.hide(item)
                for key, item in value.items()
            }
        return value

    def hide_in_notebook(self, notebook: Notebook, parameters: bool = True) -> Notebook:
        """Hide the folders in a notebook's outputs, and by default in its parameters too."""
        cells = []
        for cell in notebook["cells"]:
            keys = ["outputs"] if "outputs" in cell else []
            if parameters and (has_tag(cell, "parameters") or has_tag(cell, INJECTED_TAG)):
                keys.append("source")
            cells.append(cell | {key: self.hide(cell[key]) for key in keys})
        return notebook | {"cells": cells}
