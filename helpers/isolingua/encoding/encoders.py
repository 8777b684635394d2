"""The encoder that a name stands for."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from isolingua.arguments import type_checked
from isolingua.encoding.interface import Encoder, Spec
from isolingua.encoding.transformer import TransformerEncoder
from isolingua.extras import require_extra

if TYPE_CHECKING:
    import torch


@type_checked
def load_encoder(
    model: str | Path,
    layers: Iterable[int] | None = None,
    max_length: int = 150,
    device: "str | torch.device" = "auto",
) -> Encoder:
    """An encoder, which gives each word of a sentence a vector.

    Args:
        model: A Hugging Face model or a PEFT adapter, as a hub name, `name@revision` or a folder;
            or ELMo's weights, as an .hdf5 file.
        layers: The layers to average, from 0, the embeddings; negative ones count from the top.
            By default the top four, or ELMo's first LSTM layer.
        max_length: The most pieces of a sentence that are read, the special ones included.
        device: `auto`, or a torch device.
    """
    spec = Spec(str(model), None if layers is None else tuple(layers), max_length, device)
    if spec.model.endswith((".hdf5", ".h5")):
        require_extra("elmo")
        from isolingua.encoding.elmo import ElmoEncoder

        return ElmoEncoder(spec)
    return TransformerEncoder(spec)
