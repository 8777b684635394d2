"""The size of a language model to train, and its schedule."""

from pydantic import Field, PositiveFloat, PositiveInt, ValidationInfo, field_validator

from isolingua.checked import Checked


class Recipe(Checked):
    """A small Llama and its training. Give any of these by name, as in `Recipe(layers=4)`.

    Attributes:
        vocabulary: The tokens of its byte-level tokenizer.
        layers, width, feed_forward, heads, key_value_heads: The size of the network.
        block: The tokens of one training sequence, and so the model's context.
        batch: The blocks of one step.
        epochs: Passes over the text.
        learning_rate: The peak of the schedule.
        saves: The number of checkpoints, evenly spaced.
    """

    vocabulary: int = Field(default=2048, ge=257)
    layers: PositiveInt = 3
    width: PositiveInt = 128
    feed_forward: PositiveInt = 384
    heads: PositiveInt = Field(default=4, validate_default=True)
    key_value_heads: PositiveInt = Field(default=2, validate_default=True)
    block: PositiveInt = 128
    batch: PositiveInt = 8
    epochs: PositiveInt = 3
    learning_rate: PositiveFloat = 2e-3
    saves: PositiveInt = 3

    @field_validator("heads", "key_value_heads")
    @classmethod
    def _divides(cls, value: int, info: ValidationInfo) -> int:
        if info.field_name == "heads":
            whole = "width"
            step = 2 * value  # rotary positions need heads of even width
        else:
            whole = "heads"
            step = value
        if info.data.get(whole, 0) % step:
            raise ValueError(f"{whole} must be a multiple of {step}")
        return value
