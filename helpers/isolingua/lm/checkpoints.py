"""The files of one training run in the cache. Any of them may have been deleted or cut off."""

import pickle
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from safetensors import SafetensorError, safe_open

from isolingua.atomic import replacing
from isolingua.compute.cache import writing
from isolingua.compute.models import quiet_transformers
from isolingua.io.store import read_arrays, write_arrays

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerFast

SMALL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")


@dataclass(frozen=True)
class TrainedModel:
    """What `train_language_model` returns.

    Attributes:
        checkpoints: From the tokens seen so far to a model folder that `score` can read.
        parameters: The number of weights.
        token_counts: How often the training text has each token, by id.
    """

    checkpoints: dict[int, Path]
    parameters: int
    token_counts: np.ndarray

    @property
    def final(self) -> Path:
        """The folder of the last checkpoint."""
        return self.checkpoints[max(self.checkpoints)]

    def unigram_nll(self, ids: Sequence[int]) -> float:
        """The loss on these tokens of a model that knows only their add-one frequencies."""
        counts = self.token_counts + 1
        losses = -np.log(counts / counts.sum())
        return float(losses[np.asarray(ids)].mean())


def _is_whole(checkpoint: Path) -> bool:
    try:
        with safe_open(checkpoint / "model.safetensors", "numpy"):
            return all((checkpoint / name).is_file() for name in SMALL_FILES)
    except (OSError, SafetensorError):
        return False


class TrainingFolder:
    """It holds the checkpoints, and `state.pt` during training or `summary.npz` after it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.state = path / "state.pt"
        self.summary = path / "summary.npz"

    def checkpoint(self, seen: int) -> Path:
        return self.path / f"tokens-{seen}"

    def finished(self) -> TrainedModel | None:
        """The model, if all of it is there."""
        try:
            summary = read_arrays(self.summary)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        checkpoints = {int(seen): self.checkpoint(seen) for seen in summary["seen"]}
        if not all(_is_whole(checkpoint) for checkpoint in checkpoints.values()):
            return None
        return TrainedModel(checkpoints, int(summary["parameters"]), summary["counts"])

    def resume(
        self,
        network: "PreTrainedModel",
        optimizer: torch.optim.Optimizer,
        seen_at: Mapping[int, int],
    ) -> int:
        """Load the last state and give its step; 0 if it or a checkpoint before it is lost."""
        try:
            state = torch.load(self.state, map_location=network.device, weights_only=True)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            return 0
        earlier = [seen for step, seen in seen_at.items() if step <= state["done"]]
        if not all(_is_whole(self.checkpoint(seen)) for seen in earlier):
            return 0
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        return int(state["done"])

    def save_checkpoint(
        self, network: "PreTrainedModel", tokenizer: "PreTrainedTokenizerFast", seen: int
    ) -> None:
        folder = self.checkpoint(seen)
        scratch = folder.with_suffix(".part")
        try:
            # The tokenizers library reports a full disk as a plain Exception.
            with writing(Exception), quiet_transformers():
                network.save_pretrained(scratch)
                tokenizer.save_pretrained(scratch)
                shutil.rmtree(folder, ignore_errors=True)
                scratch.rename(folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def save_state(
        self, network: "PreTrainedModel", optimizer: torch.optim.Optimizer, step: int
    ) -> None:
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "done": step}
        with writing(RuntimeError), replacing(self.state) as scratch:
            torch.save(state, scratch)

    def finish(self, seen: Sequence[int], parameters: int, counts: np.ndarray) -> TrainedModel:
        summary = {"seen": np.array(seen), "parameters": np.array(parameters), "counts": counts}
        with writing():
            write_arrays(self.summary, summary)
        self.state.unlink(missing_ok=True)
        checkpoints = {tokens: self.checkpoint(tokens) for tokens in seen}
        return TrainedModel(checkpoints, parameters, counts)
