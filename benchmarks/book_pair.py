"""The published edition's English–German text and settings, which several benchmarks measure."""

from functools import cached_property
from typing import Any

import isolingua as il


class BookPair:
    """The corpus, links and dictionaries of the `book` profile. Each loads on first use."""

    def __init__(self) -> None:
        from isolingua.chapters.profiles import resolve
        from isolingua.spaces.options import AnchorOptions

        self.settings = resolve({"profile": "book"}).completed()
        names = {*AnchorOptions.model_fields, "source_model", "target_model"}
        self.options: dict[str, Any] = self.settings.model_dump(include=names)

    @cached_property
    def corpus(self) -> "il.Corpus":
        return il.load_corpus(self.settings.text_names, "en", "de")

    @cached_property
    def links(self) -> "il.Links":
        return il.cached_align(self.corpus, method=self.settings.aligner)

    @cached_property
    def train(self) -> "il.Dictionary":
        return il.load_dictionary(self.settings.dictionaries, "train", "en", "de")

    @cached_property
    def test(self) -> "il.Dictionary":
        return il.load_dictionary(self.settings.dictionaries, "test", "en", "de")

    def plan(self, **changes: Any) -> "il.Plan":
        return il.plan_anchors(self.corpus, self.links, **self.options | changes)

    def anchors(self, **changes: Any) -> "il.Anchors":
        return il.build_anchors(self.corpus, self.links, **self.options | changes)
