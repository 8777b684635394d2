"""ELMo (Peters et al. 2018) from its published weights, behind the same interface as BERT."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from isolingua.compute.cache import digest, file_digest
from isolingua.compute.models import length_batches, pick_device
from isolingua.encoding.interface import Spec, layer_numbers
from isolingua.errors import InputError

STAGE_VERSION = 1
SENTENCE_START, SENTENCE_END, WORD_START, WORD_END, PADDING = range(256, 261)
State = dict[tuple[int, int], tuple[torch.Tensor, torch.Tensor]]  # by direction and layer


def _options_beside(weights: Path) -> dict[str, Any]:
    own = weights.with_suffix(".json")
    found = [own] if own.is_file() else sorted(weights.parent.glob("*options*.json"))
    if len(found) != 1:
        raise InputError(f"{weights}: needs its options beside it, as {own.name} or options.json")
    try:
        options = json.loads(found[0].read_bytes())
        return {"characters": options["char_cnn"]} | options["lstm"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{found[0]}: not an ELMo options file ({error})") from None


class ElmoEncoder:
    """Layer 0 is the character network, and 1, the paper's choice, the first LSTM layer."""

    specials = 2

    def __init__(self, spec: Spec) -> None:
        self.spec, self.path = spec, Path(spec.model).expanduser().resolve()
        if not self.path.is_file():
            raise InputError(f"{spec.model}: no such file")
        self.name, self.options = str(self.path), _options_beside(self.path)
        layers = (1,) if spec.layers is None else spec.layers
        self.layers = layer_numbers(layers, self.options["n_layers"], spec.model)
        self.width = 2 * self.options["projection_dim"]
        self.room = max(spec.max_length - self.specials, 1)
        self.key = digest(
            STAGE_VERSION, file_digest(self.path), self.options, self.layers, self.room
        )

    def pieces(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        return np.ones(len(words), np.int32), np.ones(len(words), bool)

    @cached_property
    def weights(self) -> dict[str, torch.Tensor]:
        try:
            import h5py
        except ImportError:
            raise InputError("ELMo needs h5py: pip install 'isolingua[elmo]'") from None
        names: list[str] = []
        try:
            with h5py.File(self.path) as file:
                file.visit(names.append)
                arrays = {n: file[n][()] for n in names if isinstance(file[n], h5py.Dataset)}
            arrays["char_embed"] = np.pad(arrays["char_embed"], [(1, 0), (0, 0)])
        except (OSError, KeyError) as error:
            raise InputError(f"{self.path}: not ELMo weights ({error})") from None
        device = pick_device(self.spec.device)
        return {name: torch.tensor(array, device=device).float() for name, array in arrays.items()}

    def _embed(self, words: list[bytes | int]) -> torch.Tensor:
        """The vector of each word, or sentence mark, from its bytes alone."""
        w, options = self.weights, self.options["characters"]
        size = options["max_characters_per_token"]
        rows = [[word] if isinstance(word, int) else word[: size - 2] for word in words]
        ids = [[WORD_START, *row, WORD_END] + [PADDING] * (size - 2 - len(row)) for row in rows]
        characters = w["char_embed"][torch.tensor(ids) + 1].transpose(1, 2)
        peaks = [
            torch.conv1d(
                characters, w[f"CNN/W_cnn_{n}"][0].permute(2, 1, 0), w[f"CNN/b_cnn_{n}"]
            ).amax(2)
            for n in range(len(options["filters"]))
        ]
        x = (torch.tanh if options["activation"] == "tanh" else torch.relu)(torch.cat(peaks, 1))
        for n in range(options["n_highway"]):
            gate, change = (
                x @ w[f"CNN_high_{n}/W_{part}"] + w[f"CNN_high_{n}/b_{part}"]
                for part in ("carry", "transform")
            )
            x = torch.lerp(x, change.relu(), gate.sigmoid())
        return x @ w["CNN_proj/W_proj"] + w["CNN_proj/b_proj"]

    def _lstm(
        self, x: torch.Tensor, lengths: torch.Tensor, which: tuple[int, int], state: State
    ) -> torch.Tensor:
        prefix = "RNN_{}/RNN/MultiRNNCell/Cell{}/LSTMCell/".format(*which)
        matrix, bias, projection = (self.weights[prefix + name] for name in ("W_0", "B", "W_P_0"))
        cell_clip, clip = self.options["cell_clip"], self.options["proj_clip"]
        zeros = x.new_zeros(len(x), len(projection)), x.new_zeros(len(x), projection.shape[1])
        (cell, hidden), outputs = state.get(which, zeros), []
        for step in range(x.shape[1]):
            gates = torch.cat([x[:, step], hidden], 1) @ matrix + bias
            enter, new, forget, leave = gates.chunk(4, 1)
            new = enter.sigmoid() * new.tanh() + (forget + 1).sigmoid() * cell
            new = new.clamp(-cell_clip, cell_clip)
            output = ((leave.sigmoid() * new.tanh()) @ projection).clamp(-clip, clip)
            running = (step < lengths)[:, None]
            cell, hidden = new.where(running, cell), output.where(running, hidden)
            outputs.append(output)
        state[which] = cell, hidden
        return torch.stack(outputs, 1)

    @torch.inference_mode()
    def states(self, sentences: Sequence[Sequence[str]], state: State) -> list[np.ndarray]:
        """The mean of the chosen layers for one batch, which starts from `state` and updates it."""
        embedded = [
            self._embed([SENTENCE_START, *(word.encode() for word in words), SENTENCE_END])
            for words in sentences
        ]
        lengths = torch.tensor([len(row) for row in embedded], device=embedded[0].device)
        halves = []
        for direction in (0, 1):
            layers = [pad_sequence([row.flip(0) if direction else row for row in embedded], True)]
            for n in range(max(self.layers)):
                output = self._lstm(layers[-1], lengths, (direction, n), state)
                layers.append(
                    output + layers[-1] if n and self.options["use_skip_connections"] else output
                )
            mean = torch.stack([layers[n] for n in self.layers]).mean(0).cpu().numpy()
            words = [row[1 : len(own) - 1] for row, own in zip(mean, embedded, strict=True)]
            halves.append([row[::-1] if direction else row for row in words])
        return [np.hstack(both) for both in zip(*halves, strict=True)]

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Each sentence starts from a zero state, so that none depends on those before it."""
        cut = [words[: self.room] for words in sentences]
        vectors = [np.empty(0)] * len(cut)
        for batch in length_batches([len(words) for words in cut], pick_device(self.spec.device)):
            for index, rows in zip(batch, self.states([cut[n] for n in batch], {}), strict=True):
                vectors[index] = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        return vectors
