"""Finding Hugging Face models, and choosing where and in what batches they run."""

import json
import os
import textwrap
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from isolingua.compute.cache import digest, file_digest
from isolingua.compute.hub import Snapshot, find_snapshot
from isolingua.errors import InputError
from isolingua.extras import require_extra

if TYPE_CHECKING:
    import torch

CONFIG = "config.json"
ADAPTER_CONFIG = "adapter_config.json"
TOKENIZER_CONFIGS = ("tokenizer_config.json", "tokenizer.json")
SECOND = 10**9  # in nanoseconds


class FileStamp(NamedTuple):
    """What the file system says of a file, which changes whenever the file is written."""

    path: Path
    size: int
    modified: int
    changed: int
    inode: int


@dataclass(frozen=True)
class Checkpoint:
    """A model on the hub or in a folder, pinned to what it holds now."""

    name: str
    revision: str  # the hub's commit, or a digest of the folder's files, or of adapter and base
    local: bool
    snapshot: Snapshot | None = field(default=None, compare=False)
    base: "Checkpoint | None" = None  # for an adapter, the model that it adapts
    stamps: tuple[FileStamp, ...] = field(default=(), repr=False)

    @property
    def folder(self) -> Path:
        return Path(self.name) if self.snapshot is None else self.snapshot.folder

    @property
    def offline(self) -> bool:
        return self.snapshot is not None and self.snapshot.offline

    @property
    def pinned_name(self) -> str:
        """A name that finds this very model again."""
        return self.name if self.snapshot is None else f"{self.name}@{self.snapshot.commit}"

    def has(self, filename: str) -> bool:
        """Whether there is such a file, which is then in `folder`."""
        if self.snapshot is None:
            return (self.folder / filename).is_file()
        return self.snapshot.has(filename)

    def adapter_settings(self) -> dict[str, Any]:
        path = self.folder / ADAPTER_CONFIG
        with explained(f"{path}: cannot be read"):
            return dict(json.loads(path.read_bytes()))

    def load(self, auto_class: str, **options: Any) -> Any:
        """Load with one of transformers' Auto classes. Code shipped with a model is never run."""
        import transformers

        if auto_class == "AutoConfig" and self.base is not None:  # an adapter has no config
            return self.base.load(auto_class, **options)
        if not self.local:
            options["revision"] = self.revision if self.snapshot is None else self.snapshot.commit
            options["local_files_only"] = self.offline
        problem = "cannot be loaded"
        if self.offline:
            problem += " from what has been downloaded, and the hub is out of reach"
        with explained(f"{self.name}: {problem}"), quiet_transformers():
            loader = getattr(transformers, auto_class)
            return loader.from_pretrained(self.name, trust_remote_code=False, **options)


def find_checkpoint(name: str | Path) -> Checkpoint:
    """Resolve a folder, a hub name, or `name@revision`, of a model or of a PEFT adapter."""
    require_extra("models")
    checkpoint = _find_files(name)
    if not checkpoint.has(ADAPTER_CONFIG):
        return checkpoint
    base = checkpoint if checkpoint.has(CONFIG) else _find_base(checkpoint)
    revision = digest("adapter", checkpoint.revision, base.revision)
    return replace(checkpoint, revision=revision, base=base)


def find_tokenizer(name: str | Path) -> Checkpoint:
    """As `find_checkpoint`, but a tokenizer's files are enough, and no weights are read."""
    require_extra("models")
    folder = Path(name).expanduser()
    if folder.is_dir():
        checkpoint = Checkpoint(str(folder.resolve()), "", local=True, stamps=_stamps(folder))
    else:
        checkpoint = _on_hub(name, [CONFIG, *TOKENIZER_CONFIGS, ADAPTER_CONFIG])
    if any(checkpoint.has(filename) for filename in (CONFIG, *TOKENIZER_CONFIGS)):
        return checkpoint
    return find_checkpoint(name) if checkpoint.has(ADAPTER_CONFIG) else checkpoint


def _find_files(name: str | Path) -> Checkpoint:
    folder = Path(name).expanduser()
    if folder.is_file():
        raise InputError(f"{name}: a file; give the folder that holds the model and its {CONFIG}")
    if not folder.is_dir():
        return _on_hub(name, [CONFIG, ADAPTER_CONFIG])
    if not (folder / CONFIG).is_file() and not (folder / ADAPTER_CONFIG).is_file():
        raise InputError(f"{name}: not a model folder, as it has no {CONFIG}")
    with explained(f"{name}: cannot be read"):
        stamps = _stamps(folder)
        content = digest([(stamp.path.name, _content(stamp)) for stamp in stamps])
    return Checkpoint(str(folder.resolve()), content, local=True, stamps=stamps)


def _on_hub(name: str | Path, filenames: list[str]) -> Checkpoint:
    snapshot = find_snapshot(str(name), filenames)
    return Checkpoint(snapshot.repository, snapshot.commit, local=False, snapshot=snapshot)


def _find_base(adapter: Checkpoint) -> Checkpoint:
    path = adapter.folder / ADAPTER_CONFIG
    config = adapter.adapter_settings()
    name = config.get("base_model_name_or_path")
    if not name or not isinstance(name, str):
        raise InputError(f"{path}: names no base model; set its base_model_name_or_path")
    if config.get("revision") and not Path(name).expanduser().is_dir():
        name = f"{name}@{config['revision']}"
    try:
        base = _find_files(name)
    except InputError as error:
        raise InputError(f"{path}: its base_model_name_or_path is not found: {error}") from None
    if base.has(ADAPTER_CONFIG):
        raise InputError(f"{path}: its base {name} holds an adapter too; merge that one first")
    return base


def _stamps(folder: Path) -> tuple[FileStamp, ...]:
    stamps = []
    for path in sorted(folder.resolve().iterdir()):
        if path.is_file():
            stat = path.stat()
            stamps.append(
                FileStamp(path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino)
            )
    return tuple(stamps)


def _content(stamp: FileStamp) -> str:
    """A file's digest, which is computed again only if the file may have changed."""
    # Within one tick of the file system's clock, a second write would leave the same stamp.
    tick = SECOND // 50 if stamp.modified % SECOND else 2 * SECOND
    if abs(time.time_ns() - max(stamp.modified, stamp.changed)) < tick:
        return file_digest(stamp.path)
    return _remembered_content(stamp)


@lru_cache(maxsize=1024)
def _remembered_content(stamp: FileStamp) -> str:
    return file_digest(stamp.path)


@contextmanager
def explained(problem: str) -> Iterator[None]:
    """Turn whatever a model's libraries raise into an `InputError` of one line."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # their errors share no base class
        cause = textwrap.shorten(str(error), 400, placeholder=" ...") or type(error).__name__
        if isinstance(error, ImportError):
            cause = f"it needs a package that is not installed; install it and run again: {cause}"
        elif "trust_remote_code" in str(error):
            cause = (
                "it needs code of its own, which is never run here; to score with it, load it "
                "yourself and pass the object"
            )
        raise InputError(f"{problem}: {cause}") from error


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide transformers' notes on unused heads and long inputs, which we deal with ourselves."""
    from transformers.utils import logging

    level = logging.get_verbosity()
    had_bars = logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if had_bars:
            logging.enable_progress_bar()


def fast_path_allowed() -> bool:
    """Whether shortcuts may be taken, as they are unless `ISOLINGUA_FAST_PATH` is 0."""
    value = os.environ.get("ISOLINGUA_FAST_PATH", "").strip().lower()
    if value in ("", "1", "true", "yes", "on"):
        return True
    if value in ("0", "false", "no", "off"):
        return False
    raise InputError(f"ISOLINGUA_FAST_PATH must be 1 or 0, not {value!r}")


def pick_device(device: "str | torch.device") -> str:
    """`auto` is CUDA, else MPS, else the CPU. Any other name is checked and returned."""
    import torch

    if device == "auto":
        if torch.cuda.is_available():
            return "cuda"
        return "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        trial = torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, TypeError, ImportError):
        raise InputError(f"device {device!r} is not available; use auto or cpu") from None
    return device if isinstance(device, str) else str(trial.device)


def length_batches(lengths: Sequence[int], device: str) -> Iterator[np.ndarray]:
    """Indices in batches of like length, longest first, so that little work goes on padding."""
    budget = 1024 if device == "cpu" else 16384
    order = np.argsort(-np.asarray(lengths), kind="stable")
    start = 0
    while start < len(order):
        longest = max(lengths[order[start]], 1)
        batch = order[start : start + max(budget // longest, 1)]
        batch = batch[[lengths[index] >= 0.8 * longest - 1 for index in batch]]
        yield batch
        start += len(batch)
