"""The encoder that a name stands for."""

from collections.abc import Sequence
from pathlib import Path

from isolingua.encoding.interface import Encoder, Spec
from isolingua.encoding.transformer import TransformerEncoder


def load_encoder(
    model: str | Path,
    layers: Sequence[int] | None = None,
    max_length: int = 150,
    device: str = "auto",
) -> Encoder:
    """ELMo for an .hdf5 file of weights, else a Hugging Face model."""
    spec = Spec(str(model), None if layers is None else tuple(layers), max_length, device)
    if spec.model.endswith((".hdf5", ".h5")):
        from isolingua.encoding.elmo import ElmoEncoder

        return ElmoEncoder(spec)
    return TransformerEncoder(spec)
