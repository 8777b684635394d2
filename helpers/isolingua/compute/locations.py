"""Name a local model in a file that may be shared, without the folders that lead to it.

The file holds only `local:NAME`. This machine's cache remembers where that model is.
"""

from contextlib import suppress
from pathlib import Path, PureWindowsPath

from isolingua.compute.cache import cache_dir, digest
from isolingua.errors import InputError
from isolingua.io.store import from_json, read_arrays, to_json, write_arrays

LOCAL = "local:"


def _is_path(model: str) -> bool:
    """Test for an absolute path of any system: Windows' rules read both kinds of slash."""
    return bool(PureWindowsPath(model).anchor)


def short_name(model: str) -> str:
    """Return a model's own name, without its folders, its owner on the hub or its revision."""
    if _is_path(model) or model.startswith(LOCAL):
        return PureWindowsPath(model).name.removeprefix(LOCAL)
    return PureWindowsPath(model.partition("@")[0]).name


def _entry(name: str, fingerprint: str) -> Path:
    return cache_dir() / "locations" / f"{digest(name, fingerprint)}.npz"


def shareable_name(model: str, fingerprint: str) -> str:
    """Return the name to store for a model, and remember where a local one is.

    `model` is a hub name or an absolute path. `fingerprint` tells two models of one name apart.
    """
    if not _is_path(model):
        return model
    name = LOCAL + short_name(model)
    with suppress(OSError):  # with no entry, `locate` asks
        if Path(model).exists():
            entry = _entry(name, fingerprint)
            entry.parent.mkdir(parents=True, exist_ok=True)
            write_arrays(entry, {"path": to_json(model)})
    return name


def locate(name: str, fingerprint: str, advice: str) -> str:
    """Return the hub name or the path for a stored name, or refuse with `advice` on what to give.

    The caller must still check that the model there has the fingerprint.
    """
    model = name
    if name.startswith(LOCAL):
        with suppress(OSError, ValueError):
            model = from_json(read_arrays(_entry(name, fingerprint))["path"])
    if model.startswith(LOCAL) or (_is_path(model) and not Path(model).exists()):
        raise InputError(f"where is the local encoder {short_name(name)!r}? {advice}")
    return model
