"""Find a Hugging Face model and pin its revision; choose its device and its batches.

This module imports without torch. `find_checkpoint` and `find_tokenizer` check that it is there.
"""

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
from isolingua.errors import InputError
from isolingua.extras import require_extra

if TYPE_CHECKING:
    import torch

CONFIG = "config.json"
TOKENIZER_CONFIGS = ("tokenizer_config.json", "tokenizer.json")
ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")

# The resolution of a file's times, in nanoseconds. FAT counts in twos of seconds; other file
# systems follow the kernel's clock, which ticks at least 50 times a second.
SECOND = 10**9
COARSE_TICK = 2 * SECOND
FINE_TICK = SECOND // 50

# Tokens in a batch, padding included. A GPU needs large batches to be kept busy; a CPU does not.
CPU_BATCH_TOKENS = 1024
GPU_BATCH_TOKENS = 16_384
MIN_LENGTH_RATIO = 0.8  # to a batch's longest text, so that padding is about a fifth at most


class FileStamp(NamedTuple):
    """A file's metadata, which changes whenever the file is written."""

    path: Path
    size: int
    modified: int
    changed: int
    inode: int


@dataclass(frozen=True)
class Checkpoint:
    """A model on the hub or in a folder, pinned to its present content.

    Attributes:
        name: The repository on the hub, or the folder's absolute path.
        revision: What stands for the model in cache keys: the hub's commit, or a digest of the
            folder's files. For an adapter, a digest of its own revision and its base model's.
        folder: Where the files are. A hub model's weights arrive there when they are first loaded.
        commit: The hub's commit; None for a folder.
        offline: Whether the hub was out of reach, so that only downloaded files can be used.
        base: For an adapter, the model that it adapts.
        stamps: A folder's files, so that two checkpoints are unequal once one has been rewritten.
    """

    name: str
    revision: str
    folder: Path
    commit: str | None = None
    offline: bool = field(default=False, compare=False)
    base: "Checkpoint | None" = None
    stamps: tuple[FileStamp, ...] = field(default=(), repr=False)

    @property
    def pinned_name(self) -> str:
        """The name that loads this same commit or folder again."""
        return self.name if self.commit is None else f"{self.name}@{self.commit}"

    def has(self, filename: str) -> bool:
        """Test whether the file is in `folder`."""
        return (self.folder / filename).is_file()

    def adapter_settings(self) -> dict[str, Any]:
        """Read `adapter_config.json`."""
        path = self.folder / ADAPTER_CONFIG
        with explain_errors(f"{path}: cannot be read"):
            return dict(json.loads(path.read_bytes()))

    def load(self, auto_class: str, **options: Any) -> Any:
        """Load with one of transformers' Auto classes. Code shipped with a model is never run."""
        import transformers

        if auto_class == "AutoConfig" and self.base is not None:  # an adapter has no config
            return self.base.load(auto_class, **options)
        problem = "cannot be loaded"
        if self.offline:
            problem += " from what has been downloaded, and the hub is out of reach"
        with explain_errors(f"{self.name}: {problem}"), quiet_transformers():
            return getattr(transformers, auto_class).from_pretrained(
                self.name,
                revision=self.commit,
                local_files_only=self.offline,
                trust_remote_code=False,
                **options,
            )


def find_checkpoint(name: str | Path) -> Checkpoint:
    """Resolve a folder, a hub name or `name@revision`, of a model or of a PEFT adapter."""
    require_extra("models")
    checkpoint = _find_model_files(name)
    if not checkpoint.has(ADAPTER_CONFIG):
        return checkpoint
    base = checkpoint if checkpoint.has(CONFIG) else _find_base_model(checkpoint)
    revision = digest("adapter", checkpoint.revision, base.revision)
    return replace(checkpoint, revision=revision, base=base)


def find_tokenizer(name: str | Path) -> Checkpoint:
    """Resolve a name as `find_checkpoint` does, but accept a tokenizer alone and hash no files."""
    require_extra("models")
    folder = Path(name).expanduser()
    if folder.is_dir():
        folder = folder.resolve()
        checkpoint = Checkpoint(str(folder), "", folder, stamps=_stamp_files(folder))
    else:
        checkpoint = _find_on_hub(name, [CONFIG, *TOKENIZER_CONFIGS, ADAPTER_CONFIG])
    if any(checkpoint.has(filename) for filename in (CONFIG, *TOKENIZER_CONFIGS)):
        return checkpoint
    return find_checkpoint(name) if checkpoint.has(ADAPTER_CONFIG) else checkpoint


def _find_model_files(name: str | Path) -> Checkpoint:
    """Pin one folder or repository, without looking for an adapter's base model."""
    folder = Path(name).expanduser()
    if folder.is_file():
        raise InputError(f"{name}: a file; give the folder that holds the model and its {CONFIG}")
    if not folder.is_dir():
        return _find_on_hub(name, [CONFIG, ADAPTER_CONFIG], [*TOKENIZER_CONFIGS, *ADAPTER_WEIGHTS])
    if not (folder / CONFIG).is_file() and not (folder / ADAPTER_CONFIG).is_file():
        raise InputError(f"{name}: not a model folder, as it has no {CONFIG}")
    folder = folder.resolve()
    with explain_errors(f"{name}: cannot be read"):
        stamps = _stamp_files(folder)
        revision = digest([(stamp.path.name, _hash_file(stamp)) for stamp in stamps])
    return Checkpoint(str(folder), revision, folder, stamps=stamps)


def _find_on_hub(
    name: str | Path, one_of: Sequence[str], optional: Sequence[str] = ()
) -> Checkpoint:
    """Pin a repository. Its weights are left to transformers, which knows the files it needs."""
    from isolingua.compute.hub import download_snapshot

    repository, folder, offline = download_snapshot(str(name), one_of, optional)
    commit = folder.name
    return Checkpoint(repository, revision=commit, folder=folder, commit=commit, offline=offline)


def _find_base_model(adapter: Checkpoint) -> Checkpoint:
    """Pin the model that an adapter's config names."""
    path = adapter.folder / ADAPTER_CONFIG
    config = adapter.adapter_settings()
    name = config.get("base_model_name_or_path")
    if not name or not isinstance(name, str):
        raise InputError(f"{path}: names no base model; set its base_model_name_or_path")
    if config.get("revision") and not Path(name).expanduser().is_dir():
        name = f"{name}@{config['revision']}"
    try:
        base = _find_model_files(name)
    except InputError as error:
        raise InputError(f"{path}: its base_model_name_or_path is not found: {error}") from None
    if base.has(ADAPTER_CONFIG):
        raise InputError(f"{path}: its base {name} holds an adapter too; merge that one first")
    return base


def _stamp_files(folder: Path) -> tuple[FileStamp, ...]:
    """Read the metadata of a folder's files, in order of name."""
    stamps = []
    for path in sorted(folder.iterdir()):
        if path.is_file():
            stat = path.stat()
            stamps.append(
                FileStamp(path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino)
            )
    return tuple(stamps)


def _hash_file(stamp: FileStamp) -> str:
    """Return a file's digest, and read the file again only if it may have changed."""
    # Within one tick of the file system's clock, a second write would leave the same stamp.
    tick = FINE_TICK if stamp.modified % SECOND else COARSE_TICK
    if abs(time.time_ns() - max(stamp.modified, stamp.changed)) < tick:
        return file_digest(stamp.path)
    return _hash_file_once(stamp)


@lru_cache(maxsize=1024)
def _hash_file_once(stamp: FileStamp) -> str:
    return file_digest(stamp.path)


@contextmanager
def explain_errors(problem: str) -> Iterator[None]:
    """Turn any error of a model's libraries into a one-line `InputError`, after `problem`."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # their errors share no base class
        from isolingua.compute.hub import refuse_full_disk

        refuse_full_disk(error)  # what these libraries write is downloads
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
    """Hide transformers' bars, and its notes on unused heads and long inputs, which we check."""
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
    """Read `ISOLINGUA_FAST_PATH`, where 0 turns off batched scoring and early exits."""
    value = os.environ.get("ISOLINGUA_FAST_PATH", "").strip().lower()
    if value in ("", "1", "true", "yes", "on"):
        return True
    if value in ("0", "false", "no", "off"):
        return False
    raise InputError(f"ISOLINGUA_FAST_PATH must be 1 or 0, not {value!r}")


def pick_device(device: "str | torch.device") -> str:
    """Resolve `auto` to CUDA, else MPS, else the CPU; check that any other device exists."""
    import torch

    if device == "auto":
        if torch.cuda.is_available():
            return "cuda"
        return "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        probe = torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, TypeError, ImportError):
        raise InputError(f"device {device!r} is not available; use auto or cpu") from None
    return device if isinstance(device, str) else str(probe.device)


def length_batches(
    lengths: Sequence[int], device: str, can_pad: bool = True
) -> Iterator[np.ndarray]:
    """Group texts of similar length into batches, longest first, and yield their indices."""
    budget = CPU_BATCH_TOKENS if device == "cpu" else GPU_BATCH_TOKENS
    order = np.argsort(-np.asarray(lengths), kind="stable")
    start = 0
    while start < len(order):
        longest = max(lengths[order[start]], 1)
        shortest = MIN_LENGTH_RATIO * longest - 1 if can_pad else lengths[order[start]]
        candidates = order[start : start + max(budget // longest, 1)]
        batch = candidates[[lengths[index] >= shortest for index in candidates]]
        yield batch
        start += len(batch)
