"""Load an encoder of either kind: a Hugging Face model, or ELMo."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from isolingua.arguments import type_checked
from isolingua.encoding.interface import MAX_LENGTH, Encoder, EncoderSpec
from isolingua.encoding.transformer import TransformerEncoder
from isolingua.extras import require_extra

if TYPE_CHECKING:
    import torch

ELMO_SUFFIXES = (".hdf5", ".h5")


@type_checked
def load_encoder(
    model: str | Path,
    layers: Iterable[int] | None = None,
    max_length: int = MAX_LENGTH,
    device: "str | torch.device" = "auto",
) -> Encoder:
    """Load an encoder, which gives each word of a sentence a contextual vector.

    A Hugging Face model multiplies in bfloat16 where the device has it, and else in float32.
    `ISOLINGUA_PRECISION=float32` in the environment forces float32.

    Args:
        model: A Hugging Face model or a PEFT adapter, as a hub name, `name@revision` or a folder;
            or ELMo's weights, as an .hdf5 file.
        layers: The layers to average, from 0, the embeddings; negative ones count from the top.
            By default the top four, or ELMo's first LSTM layer.
        max_length: The most pieces of a sentence that are read, the special ones included.
        device: `auto`, or a torch device.

    Returns:
        The encoder. A model with missing weights or tokenizer files is refused.

    Example:
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> encoder = il.load_encoder(model, layers=[8])
        >>> english, german = encoder.encode([["the", "house"], ["das", "Haus", "brennt"]])
        >>> english.shape, german.shape
        ((2, 384), (3, 384))
        >>> int((german @ english[1]).argmax())  # the word nearest to "house"
        1
    """
    spec = EncoderSpec(str(model), None if layers is None else tuple(layers), max_length, device)
    if not spec.model.endswith(ELMO_SUFFIXES):
        require_extra("models")
        from isolingua.compute.precision import pick_precision

        spec = spec._replace(precision=pick_precision(device))
    return encoder_from_spec(spec)


def encoder_from_spec(spec: EncoderSpec) -> Encoder:
    """Load an encoder in the precision that the spec names, whatever this machine would pick."""
    if spec.model.endswith(ELMO_SUFFIXES):
        require_extra("elmo")
        from isolingua.encoding.elmo import ElmoEncoder

        return ElmoEncoder(spec)
    return TransformerEncoder(spec)
