"""The size of a language model to train, and its schedule."""

from pydantic import Field, PositiveFloat, PositiveInt, ValidationInfo, field_validator

from isolingua.checked import Checked


class Recipe(Checked):
    """The size of a small Llama, and how `train_language_model` trains it. Give fields by name.

    Attributes:
        vocabulary: The number of tokens in its byte-level tokenizer.
        layers, width, feed_forward, heads, key_value_heads: The size of the network.
        block: The tokens of one training sequence, and so the model's context.
        batch: The number of blocks in one step.
        epochs: The number of passes over the text.
        learning_rate: The peak of the schedule.
        saves: The number of checkpoints, evenly spaced.

    Example:
        >>> recipe = il.Recipe(layers=4)
        >>> recipe.layers, recipe.width
        (4, 128)
    """

    vocabulary: int = Field(default=2048, ge=257)  # every byte, and the start token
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
    def _require_divisor(cls, value: int, info: ValidationInfo) -> int:
        """Refuse heads that do not divide the width, or key-value heads that do not divide them."""
        if info.field_name == "heads":
            dividend = "width"
            divisor = 2 * value  # rotary positions need heads of even width
        else:
            dividend = "heads"
            divisor = value
        if info.data.get(dividend, 0) % divisor:
            raise ValueError(f"{dividend} must be a multiple of {divisor}")
        return value
