"""Read profiles, and combine them with a chapter's defaults and the user's parameters."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from isolingua.chapters.settings import PAIR_LANGUAGES, Settings
from isolingua.chapters.yaml_text import parse_value, read_yaml
from isolingua.checked import require
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError

MAX_BASES = 20  # far more than any real chain of profiles, and well within the recursion limit
# Giving the setting on the left discards what a profile or its base says of those on the right.
REPLACES = {
    "model": ["models"],
    "models": ["models"],
    "span_tests": ["span_tests"],
    "files": ["text_folder", "folder_languages"],
    "text_folder": ["files"],
    "paraphrase_files": ["translated_languages"],
}


def shipped_files(folder: str) -> dict[str, Path]:
    """Return the YAML files of the book's `profiles` or `sweeps` folder, by name."""
    paths = sorted((project_root() / "notebooks" / folder).glob("*.yml"))
    return {path.stem: path for path in paths}


def _find_yaml(name: str, kind: str, folder: str, beside: Path = Path()) -> Path:
    """Return the user's YAML file at `name`, or else the book's file of that name."""
    path = beside / Path(name).expanduser()
    if path.is_file() or path.suffix in (".yml", ".yaml"):
        return path
    paths = shipped_files(folder)
    require(kind, name, paths)
    return paths[name]


def find_grid(name: str) -> Path:
    """Return the path of a sweep's grid: the user's file, or the book's grid of that name."""
    return _find_yaml(name, "grid", "sweeps")


def _deep_merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Merge two mappings, and the mappings nested in them. `changes` wins."""
    merged = dict(base)
    for name, value in changes.items():
        if isinstance(value, dict) and isinstance(merged.get(name), dict):
            value = _deep_merge(merged[name], value)
        merged[name] = value
    return merged


def _override(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Merge as `_deep_merge` does, but first discard the settings that `changes` replaces."""
    replaced = {old for name, olds in REPLACES.items() if changes.get(name) for old in olds}
    return _deep_merge(
        {name: value for name, value in base.items() if name not in replaced}, changes
    )


def _apply_to_base(base: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Apply a profile's values to its base's. They also override the base's `own_text`."""
    own_text = base.get("own_text", {})
    inherited = {name: value for name, value in own_text.items() if name not in values}
    return _override(base | {"own_text": inherited}, values)


def _read_profile(
    path: Path, settings_class: type[Settings], derived: list[Path]
) -> dict[str, Any]:
    """Read and check a profile with its bases. `derived` lists the profiles that led to it."""
    if path.resolve() in derived:
        raise InputError(f"{path}: is its own base")
    if len(derived) > MAX_BASES:
        raise InputError(f"{derived[0]}: has a chain of more than {MAX_BASES} bases")
    values = {name: parse_value(name, value) for name, value in read_yaml(path).items()}
    base = values.pop("base", None)
    if base:
        base_path = _find_yaml(str(base), "profile", "profiles", path.parent)
        base_values = _read_profile(base_path, settings_class, [*derived, path.resolve()])
        values = _apply_to_base(base_values, values)
    try:
        own_text = settings_class(**values).own_text
        settings_class(**_deep_merge(values, own_text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return values


def _check_inputs(settings: Settings) -> None:
    """Refuse missing files, unknown data sets, and inputs that do not go together."""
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
    settings_class: type[Settings] = Settings,
    defaults: Mapping[str, Any] | None = None,
) -> Settings:
    """Combine defaults, the profile and parameters into checked settings. The later ones win.

    Args:
        parameters: The user's values, typed or as text. None leaves a setting to the profile.
        settings_class: `Settings`, or a notebook's subclass of it.
        defaults: The chapter's own defaults.
    """
    given = {}
    for name, text in parameters.items():
        value = parse_value(name, text)
        if value is not None:
            given[name] = str(value) if isinstance(value, Path) else value
    path = _find_yaml(str(given.get("profile", "sample")), "profile", "profiles")
    given["profile"] = path.stem

    values = _read_profile(path, settings_class, [])
    defaults = dict(defaults or {})
    if given.get("source_file") or values.get("source_file"):
        values = _deep_merge(values, values.get("own_text", {}))
        for name in PAIR_LANGUAGES:  # a chapter's default says nothing of the user's text
            defaults.pop(name, None)
    values = _deep_merge(defaults, values)
    settings = settings_class(**_override(values, given))
    _check_inputs(settings)
    return settings
