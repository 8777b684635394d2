"""The files of one training run in the cache. Any of them may have been deleted or cut off."""

import pickle
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from isolingua.atomic import replacing
from isolingua.compute.cache import explain_write_errors
from isolingua.compute.models import quiet_transformers
from isolingua.io.store import read_arrays, write_arrays

if TYPE_CHECKING:
    import torch
    from transformers import PreTrainedModel, PreTrainedTokenizerFast

# What a checkpoint needs beside its weights.
CONFIG_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")


@dataclass(frozen=True)
class TrainedModel:
    """The result of `train_language_model`, whose example shows it in use.

    Attributes:
        checkpoints: For each number of training tokens seen, a model folder that `score` can read.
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
        """Compute the NLL of a unigram model with add-one smoothing, as a baseline.

        Args:
            ids: The tokens to score, such as the column `id` of `score_tokens`.

        Returns:
            Their mean loss, in nats a token.
        """
        counts = self.token_counts + 1
        losses = -np.log(counts / counts.sum())
        return float(losses[np.asarray(ids)].mean())


def _is_complete(checkpoint: Path) -> bool:
    """Check that a checkpoint has all its files, and that its weights are not cut off."""
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(checkpoint / "model.safetensors", "numpy"):
            return all((checkpoint / name).is_file() for name in CONFIG_FILES)
    except (OSError, SafetensorError):
        return False


class TrainingFolder:
    """A run's folder: its checkpoints, and `state.pt` during training or `summary.npz` after it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.state = path / "state.pt"
        self.summary = path / "summary.npz"

    def checkpoint(self, seen: int) -> Path:
        """Return the folder of the checkpoint after this many training tokens."""
        return self.path / f"tokens-{seen}"

    def load_finished(self) -> TrainedModel | None:
        """Return the trained model, or None unless all its files are there."""
        try:
            summary = read_arrays(self.summary)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        checkpoints = {int(seen): self.checkpoint(seen) for seen in summary["seen"]}
        if not all(_is_complete(checkpoint) for checkpoint in checkpoints.values()):
            return None
        return TrainedModel(checkpoints, int(summary["parameters"]), summary["counts"])

    def resume(
        self,
        network: "PreTrainedModel",
        optimizer: "torch.optim.Optimizer",
        tokens_at_step: Mapping[int, int],
    ) -> int:
        """Restore the last saved state and return its step; 0 if it or a checkpoint is lost."""
        import torch

        try:
            state = torch.load(self.state, map_location=network.device, weights_only=True)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            return 0
        earlier = [seen for step, seen in tokens_at_step.items() if step <= state["done"]]
        if not all(_is_complete(self.checkpoint(seen)) for seen in earlier):
            return 0
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        return int(state["done"])

    def save_checkpoint(
        self, network: "PreTrainedModel", tokenizer: "PreTrainedTokenizerFast", seen: int
    ) -> None:
        """Save a model folder, which appears whole or not at all."""
        folder = self.checkpoint(seen)
        scratch = folder.with_suffix(".part")
        try:
            # The tokenizers library reports a full disk as a plain Exception.
            with explain_write_errors(Exception), quiet_transformers():
                network.save_pretrained(scratch)
                tokenizer.save_pretrained(scratch)
                shutil.rmtree(folder, ignore_errors=True)
                scratch.rename(folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def save_state(
        self, network: "PreTrainedModel", optimizer: "torch.optim.Optimizer", step: int
    ) -> None:
        """Save all that `resume` needs."""
        import torch

        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "done": step}
        with explain_write_errors(RuntimeError), replacing(self.state) as scratch:
            torch.save(state, scratch)

    def finish(self, seen: Sequence[int], parameters: int, counts: np.ndarray) -> TrainedModel:
        """Write the summary that marks the run as finished, and delete the state."""
        summary = {"seen": np.array(seen), "parameters": np.array(parameters), "counts": counts}
        with explain_write_errors():
            write_arrays(self.summary, summary)
        self.state.unlink(missing_ok=True)
        checkpoints = {tokens: self.checkpoint(tokens) for tokens in seen}
        return TrainedModel(checkpoints, parameters, counts)
