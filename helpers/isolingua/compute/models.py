"""Finding and loading Hugging Face models, for the encoders and the language models alike."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from isolingua.compute.cache import digest, file_digest
from isolingua.errors import InputError


@dataclass(frozen=True)
class Checkpoint:
    """A model on the hub or in a folder, pinned to what it holds now."""

    name: str
    revision: str  # the hub's commit, or a digest of the folder's files
    local: bool

    def load(self, auto_class: str, **options: Any) -> Any:
        """Load with one of transformers' Auto classes. Code shipped with a model is never run."""
        import transformers

        if not self.local:
            options["revision"] = self.revision
        try:
            with quiet_transformers():
                loader = getattr(transformers, auto_class)
                return loader.from_pretrained(self.name, trust_remote_code=False, **options)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{self.name}: cannot be loaded: {cause}") from None


def find_checkpoint(name: str | Path) -> Checkpoint:
    """Resolve a folder, a hub name, or `name@revision`."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise InputError(f"{name}: not a model folder, as it has no config.json")
        files = sorted(path for path in folder.iterdir() if path.is_file())
        content = digest([(path.name, file_digest(path)) for path in files])
        return Checkpoint(str(folder.resolve()), content, local=True)

    from huggingface_hub import hf_hub_download

    repository, _, revision = str(name).partition("@")
    try:
        config = hf_hub_download(repository, "config.json", revision=revision or None)
    except Exception as error:  # the hub client's errors share no base class
        raise InputError(
            f"{name}: no such model folder, and the Hugging Face hub did not supply it "
            f"({type(error).__name__}); check the name, the network and your access"
        ) from None
    return Checkpoint(repository, Path(config).parent.name, local=False)


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide transformers' notes on unused heads and long inputs, which we deal with ourselves."""
    from transformers.utils import logging

    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()


def pick_device(device: str) -> str:
    """`auto` is CUDA, else MPS, else the CPU. Any other name is checked and returned."""
    import torch

    if device == "auto":
        if torch.cuda.is_available():
            return "cuda"
        return "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError):
        raise InputError(f"device {device!r} is not available; use auto or cpu") from None
    return device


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
