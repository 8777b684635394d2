"""ELMo (Peters et al. 2018) from its published weights, behind the same interface as BERT."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from isolingua.compute.cache import digest, file_digest
from isolingua.compute.models import length_batches, pick_device
from isolingua.encoding.interface import EncoderSpec, as_word_lists, layer_numbers
from isolingua.errors import InputError

STAGE_VERSION = 1  # raise it when a change here changes the vectors
PAPER_LAYERS = (1,)  # the first LSTM layer

# The special characters, which are numbered after the 256 bytes.
SENTENCE_START = 256
SENTENCE_END = 257
WORD_START = 258
WORD_END = 259
PADDING = 260

FORWARD = 0
BACKWARD = 1

_REQUIRED_OPTIONS = {
    "char_cnn": ("max_characters_per_token", "filters", "activation", "n_highway"),
    "lstm": ("n_layers", "projection_dim", "cell_clip", "proj_clip"),
}


class LSTMState(NamedTuple):
    """The cell and hidden state of one LSTM, with a row for each sentence."""

    cell: torch.Tensor
    hidden: torch.Tensor


NetworkState = dict[tuple[int, int], LSTMState]  # by direction and layer


def _read_options(weights: Path) -> dict[str, Any]:
    """Read the options file that lies beside the weights."""
    same_name = weights.with_suffix(".json")
    files = [same_name] if same_name.is_file() else sorted(weights.parent.glob("*options*.json"))
    if len(files) != 1:
        raise InputError(
            f"{weights}: needs its options beside it, as {same_name.name} or options.json"
        )
    try:
        options = json.loads(files[0].read_bytes())
        for part, names in _REQUIRED_OPTIONS.items():
            for name in names:
                if name not in options[part]:
                    raise ValueError(f"{part} lacks {name}")
        return {"characters": options["char_cnn"]} | options["lstm"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{files[0]}: not an ELMo options file ({error})") from None


def _read_weights(path: Path) -> dict[str, np.ndarray]:
    """Read every array of the HDF5 file, by its path there."""
    arrays = {}

    def collect(name: str, node: object) -> None:
        if isinstance(node, h5py.Dataset):
            arrays[name] = node[()]

    try:
        with h5py.File(path) as file:
            file.visititems(collect)
        # Characters are looked up from row 1; row 0 stands for no character.
        arrays["char_embed"] = np.pad(arrays["char_embed"], [(1, 0), (0, 0)])
    except (OSError, KeyError) as error:
        raise InputError(f"{path}: not ELMo weights ({error})") from None
    return arrays


def _character_ids(word: bytes | int, length: int) -> list[int]:
    """Put a word's bytes, or a sentence mark, between the word marks, and pad to this length."""
    characters = [word] if isinstance(word, int) else list(word[: length - 2])
    ids = [WORD_START, *characters, WORD_END]
    return ids + [PADDING] * (length - len(ids))


class ElmoEncoder:
    """An `Encoder` whose layer 0 is the character CNN, and whose others are the LSTM layers."""

    special_pieces = 2  # the marks at the start and the end of a sentence
    word_tokenizer = "words"
    language: str | None = None

    def __init__(self, spec: EncoderSpec) -> None:
        self.spec = spec
        self.path = Path(spec.model).expanduser().resolve()
        if not self.path.is_file():
            raise InputError(f"{spec.model}: no such file")
        self.name = str(self.path)
        self.options = _read_options(self.path)
        layers = PAPER_LAYERS if spec.layers is None else spec.layers
        self.layers = layer_numbers(layers, self.options["n_layers"], spec.model)
        self.width = 2 * self.options["projection_dim"]
        self.max_pieces = max(spec.max_length - self.special_pieces, 1)
        self.key = digest(
            STAGE_VERSION, file_digest(self.path), self.options, self.layers, self.max_pieces
        )

    def pieces(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Count each word as one known piece, since ELMo reads a word's bytes."""
        return np.ones(len(words), np.int32), np.ones(len(words), bool)

    @cached_property
    def weights(self) -> dict[str, torch.Tensor]:
        """The weights on their device, which are read when they are first needed."""
        arrays = _read_weights(self.path)
        device = pick_device(self.spec.device)
        return {name: torch.tensor(array, device=device).float() for name, array in arrays.items()}

    def _linear(self, x: torch.Tensor, layer: str, part: str) -> torch.Tensor:
        return x @ self.weights[f"{layer}/W_{part}"] + self.weights[f"{layer}/b_{part}"]

    def _embed(self, words: list[bytes | int]) -> torch.Tensor:
        """Compute layer 0: convolutions over bytes, max pooling, highway layers, a projection."""
        options = self.options["characters"]
        ids = [_character_ids(word, options["max_characters_per_token"]) for word in words]
        characters = self.weights["char_embed"][torch.tensor(ids) + 1].transpose(1, 2)

        pooled = []
        for number in range(len(options["filters"])):
            filters = self.weights[f"CNN/W_cnn_{number}"][0].permute(2, 1, 0)
            bias = self.weights[f"CNN/b_cnn_{number}"]
            pooled.append(torch.conv1d(characters, filters, bias).amax(dim=2))
        activation = torch.tanh if options["activation"] == "tanh" else torch.relu
        x = activation(torch.cat(pooled, dim=1))

        for number in range(options["n_highway"]):
            gate = self._linear(x, f"CNN_high_{number}", "carry").sigmoid()
            transformed = self._linear(x, f"CNN_high_{number}", "transform").relu()
            x = torch.lerp(x, transformed, gate)
        return self._linear(x, "CNN_proj", "proj")

    def _run_lstm(
        self,
        x: torch.Tensor,
        lengths: torch.Tensor,
        direction: int,
        layer: int,
        state: NetworkState,
    ) -> torch.Tensor:
        """Run one LSTM with a projection and clipping over a padded batch, and update `state`."""
        prefix = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        matrix = self.weights[f"{prefix}/W_0"]
        bias = self.weights[f"{prefix}/B"]
        projection = self.weights[f"{prefix}/W_P_0"]
        cell_clip = self.options["cell_clip"]
        projection_clip = self.options["proj_clip"]

        cell_width, hidden_width = projection.shape
        zero_state = LSTMState(x.new_zeros(len(x), cell_width), x.new_zeros(len(x), hidden_width))
        cell, hidden = state.get((direction, layer), zero_state)
        outputs = []
        for step in range(x.shape[1]):
            gates = torch.cat([x[:, step], hidden], dim=1) @ matrix + bias
            input_gate, candidate, forget_gate, output_gate = gates.chunk(4, dim=1)
            kept = (forget_gate + 1).sigmoid() * cell  # TensorFlow adds a forget bias of 1
            new_cell = input_gate.sigmoid() * candidate.tanh() + kept
            new_cell = new_cell.clamp(-cell_clip, cell_clip)
            output = (output_gate.sigmoid() * new_cell.tanh()) @ projection
            output = output.clamp(-projection_clip, projection_clip)
            outputs.append(output)

            running = (step < lengths)[:, None]  # a sentence that has ended keeps its state
            cell = torch.where(running, new_cell, cell)
            hidden = torch.where(running, output, hidden)
        state[direction, layer] = LSTMState(cell, hidden)
        return torch.stack(outputs, dim=1)

    def _run_direction(
        self, embedded: list[torch.Tensor], direction: int, state: NetworkState
    ) -> list[np.ndarray]:
        """Run one direction's LSTMs, and average the chosen layers at each word."""
        if direction == BACKWARD:
            embedded = [sentence.flip(0) for sentence in embedded]
        lengths = torch.tensor([len(sentence) for sentence in embedded], device=embedded[0].device)
        layers = [pad_sequence(embedded, batch_first=True)]
        for layer in range(max(self.layers)):
            output = self._run_lstm(layers[-1], lengths, direction, layer, state)
            if layer > 0 and self.options.get("use_skip_connections"):
                output = output + layers[-1]
            layers.append(output)
        means = torch.stack([layers[layer] for layer in self.layers]).mean(dim=0).cpu().numpy()

        vectors = []
        for padded, length in zip(means, lengths.tolist(), strict=True):
            words = padded[1 : length - 1]  # without the two sentence marks
            vectors.append(words[::-1] if direction == BACKWARD else words)
        return vectors

    @torch.inference_mode()
    def states(self, sentences: Sequence[Sequence[str]], state: NetworkState) -> list[np.ndarray]:
        """Run both directions on a batch, from `state`, and join their vectors for each word."""
        embedded = []
        for words in sentences:
            word_bytes = [word.encode() for word in words]
            embedded.append(self._embed([SENTENCE_START, *word_bytes, SENTENCE_END]))
        forward = self._run_direction(embedded, FORWARD, state)
        backward = self._run_direction(embedded, BACKWARD, state)
        return [np.hstack(halves) for halves in zip(forward, backward, strict=True)]

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Give each word a unit vector. Every sentence starts from a zero state."""
        truncated = [words[: self.max_pieces] for words in as_word_lists(sentences)]
        lengths = [len(words) for words in truncated]
        vectors = [np.empty(0)] * len(truncated)
        for batch in length_batches(lengths, pick_device(self.spec.device)):
            states = self.states([truncated[number] for number in batch], state={})
            for number, rows in zip(batch, states, strict=True):
                vectors[number] = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        return vectors
