"""Profiles, and how they combine with a chapter's defaults and the user's parameters."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from isolingua.chapters.settings import Settings
from isolingua.chapters.yaml_text import parse_value, read_yaml
from isolingua.checked import require
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError

MAX_BASES = 20
# A setting on the left takes the place of those on the right, if they were set further down.
REPLACES = {
    "model": ["models"],
    "models": ["models"],
    "files": ["text_folder", "folder_languages"],
    "text_folder": ["files"],
}


def shipped(folder: str) -> dict[str, Path]:
    """The `profiles` or the `sweeps` that come with the book, by name."""
    paths = sorted((project_root() / "notebooks" / folder).glob("*.yml"))
    return {path.stem: path for path in paths}


def find_shipped(name: str, kind: str, folder: str, beside: Path = Path()) -> Path:
    """A YAML file of the user's, or one that comes with the book under this name."""
    path = beside / Path(name).expanduser()
    if path.is_file() or path.suffix in (".yml", ".yaml"):
        return path
    paths = shipped(folder)
    require(kind, name, paths)
    return paths[name]


def find_grid(name: str) -> Path:
    """A grid file of the user's, or one that comes with the book."""
    return find_shipped(name, "grid", "sweeps")


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        if isinstance(value, dict) and isinstance(merged.get(name), dict):
            value = _merged(merged[name], value)
        merged[name] = value
    return merged


def _overridden(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """As `_merged`, but the models and the text that `changes` choose are the only ones."""
    replaced = {old for name, olds in REPLACES.items() if changes.get(name) for old in olds}
    return _merged({name: value for name, value in base.items() if name not in replaced}, changes)


def _on_base(base: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """What a profile sets holds for the user's text too, whatever its base says of that."""
    own_text = base.get("own_text", {})
    inherited = {name: value for name, value in own_text.items() if name not in values}
    return _overridden(base | {"own_text": inherited}, values)


def _read_profile(path: Path, kind: type[Settings], within: list[Path]) -> dict[str, Any]:
    if path.resolve() in within:
        raise InputError(f"{path}: is its own base")
    if len(within) > MAX_BASES:
        raise InputError(f"{within[0]}: has a chain of more than {MAX_BASES} bases")
    values = {name: parse_value(name, value) for name, value in read_yaml(path).items()}
    base = values.pop("base", None)
    if base:
        base_path = find_shipped(str(base), "profile", "profiles", path.parent)
        base_values = _read_profile(base_path, kind, [*within, path.resolve()])
        values = _on_base(base_values, values)
    try:
        own_text = kind(**values).own_text
        kind(**_merged(values, own_text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return values


def _require_inputs(settings: Settings) -> None:
    for name in settings.input_files():
        if not Path(name).expanduser().exists():
            raise InputError(f"{name}: no such file")
    for name in (*(settings.corpora or ()), *settings.training_text, settings.test_text):
        dataset(name)
    if not settings.source_file and (settings.target_file or settings.links_file):
        raise InputError("target_file and links_file need a source_file")
    if settings.files and settings.text_folder:
        raise InputError("give either files or text_folder, not both")
    if settings.folder_languages and not settings.text_folder:
        raise InputError("folder_languages need a text_folder")
    if settings.paraphrase_files and not (settings.files or settings.text_folder):
        raise InputError(
            "paraphrase_files need `files` or a `text_folder`, whose reference language they "
            "translate"
        )


def resolve(
    parameters: Mapping[str, Any],
    kind: type[Settings] = Settings,
    defaults: Mapping[str, Any] | None = None,
) -> Settings:
    """A chapter's `defaults`, changed by the profile, and then by each parameter that is not None.

    `kind` is the class of the settings: `Settings`, or a chapter's subclass of it.
    """
    given = {}
    for name, text in parameters.items():
        value = parse_value(name, text)
        if value is not None:
            given[name] = str(value) if isinstance(value, Path) else value
    path = find_shipped(str(given.get("profile", "sample")), "profile", "profiles")
    given["profile"] = path.stem

    values = _merged(defaults or {}, _read_profile(path, kind, []))
    if given.get("source_file") or values.get("source_file"):
        values = _merged(values, values.get("own_text", {}))
    settings = kind(**_overridden(values, given))
    _require_inputs(settings)
    return settings
