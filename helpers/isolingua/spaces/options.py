"""The settings of `build_anchors`, with their defaults and limits."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from isolingua.checked import Checked


class AnchorOptions(Checked):
    """The one place for these defaults, which are the paper's word-level settings."""

    layers: Annotated[list[int], Field(min_length=1)] | None = Field(
        default=None, description="Layers to average; 0 is the embeddings. By default the top four."
    )
    max_length: PositiveInt = Field(
        default=150, description="Sentences are cut after this many pieces."
    )
    subwords: bool = Field(
        default=False, description="Pool the pieces of a split word, where the paper leaves it out."
    )
    min_count: PositiveInt = Field(
        default=5, description="The fewest links that give a word an anchor."
    )
    max_count: PositiveInt = Field(
        default=10_000, description="The most occurrences averaged for a word."
    )
    quota: PositiveInt | Literal["all"] = Field(
        default="all",
        description="Encode only enough sentences to give each word this many occurrences.",
    )
    senses: bool = Field(default=False, description="Also split frequent words into senses.")
    sense_method: Literal["knee", "translations"] = Field(
        default="knee", description="The paper's knee, or only splits whose translations differ."
    )
    sense_threshold: NonNegativeInt = Field(
        default=100, description="Only words with more links than this are clustered."
    )
    sense_quota: PositiveInt = Field(
        default=100, description="The quota of the words to be clustered."
    )
    stop_words: str | list[str] | None = Field(
        default=None,
        description="Words never clustered: a list, or a language. By default the source's.",
    )
    disjoint: bool = Field(
        default=False,
        description="Take the anchors from half the pairs, the candidates from the rest.",
    )
    selection: Literal["greedy", "random"] = Field(
        default="greedy", description="The order in which sentences are taken."
    )
    budget: PositiveInt | None = Field(default=None, description="Stop after this many pieces.")
    seed: NonNegativeInt = Field(default=0, description="The seed of every random choice.")


DEFAULTS = AnchorOptions()
