"""One language pair as the settings describe it: its text, links, models and dictionaries."""

import warnings
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Any

from stop_words import safe_get_stop_words

from isolingua.alignment.aligner import cached_align
from isolingua.chapters.settings import Language, Settings
from isolingua.datasets.corpora import load_corpus
from isolingua.datasets.dictionaries import load_dictionary
from isolingua.errors import InputWarning
from isolingua.io.corpus import read_parallel
from isolingua.io.dictionary import read_dictionary
from isolingua.io.links import read_links
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.building import build_anchors, plan_anchors
from isolingua.spaces.options import AnchorOptions
from isolingua.spaces.plan import Plan, stop_list
from isolingua.text.corpus import Corpus
from isolingua.text.dictionary import Dictionary
from isolingua.text.links import Links
from isolingua.text.words import word_key


class LanguagePair:
    """Each part loads on first use.

    Attributes:
        options: The arguments of `build_anchors` that follow the corpus and the links.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.codes = settings.source_language, settings.target_language
        source, target = (settings.languages.get(code, Language()) for code in self.codes)
        self.corpora = settings.corpora or (source if self.codes[1] == "en" else target).corpora
        pooled = source.subwords or target.subwords
        self.options: dict[str, Any] = settings.model_dump(include=set(AnchorOptions.model_fields))
        self.options |= {
            "source_model": settings.source_model or source.model,
            "target_model": settings.target_model or target.model,
            "subwords": pooled if settings.subwords is None else settings.subwords,
            "stop_words": settings.stop_words,
            "device": settings.device,
        }
        if settings.stop_words is None:
            known = bool(safe_get_stop_words(self.codes[0]))
            self.options["stop_words"] = self.codes[0] if known else []
            if not known and settings.senses:
                message = f"no stop list for {self.codes[0]!r}, so any word may be split"
                warnings.warn(message, InputWarning, stacklevel=2)

    @property
    def name(self) -> str:
        return "-".join(self.codes)

    @property
    def origin(self) -> str:
        files = (self.settings.source_file, self.settings.target_file)
        return ", ".join([Path(file).name for file in files if file] or self.corpora)

    def changed(self, **changes: Any) -> "LanguagePair":
        return LanguagePair(self.settings.model_copy(update=changes))

    @cached_property
    def corpus(self) -> Corpus:
        settings = self.settings
        if not settings.source_file:
            return load_corpus(self.corpora, *self.codes, settings.max_pairs)
        return read_parallel(
            settings.source_file,
            settings.target_file,
            languages=self.codes,
            **settings.model_dump(include={"columns", "header", "encoding"}),
        )

    @cached_property
    def links(self) -> Links:
        if self.settings.links_file:
            return read_links(self.settings.links_file, self.corpus)
        return cached_align(self.corpus, self.settings.symmetrize)

    def _dictionary(self, part: str) -> Dictionary:
        if file := getattr(self.settings, f"{part}_dictionary"):
            return read_dictionary(file)
        return load_dictionary(self.settings.dictionaries, part, *self.codes)

    @cached_property
    def train(self) -> Dictionary:
        return self._dictionary("train")

    @cached_property
    def test(self) -> Dictionary:
        return self._dictionary("test")

    def plan(self, **changes: Any) -> Plan:
        return plan_anchors(self.corpus, self.links, **self.options | changes)

    def anchors(self, **changes: Any) -> Anchors:
        scheduler = self.settings.scheduler
        return build_anchors(self.corpus, self.links, scheduler=scheduler, **self.options | changes)

    @cached_property
    def examples(self) -> "LanguagePair":
        """Text to quote from: the built-in sample where it has this pair, else the pair's own."""
        in_sample = self.codes[0] == "en" and self.codes[1] in ("de", "nl", "ar")
        if self.settings.source_file or not in_sample:
            return self
        return self.changed(corpora=["sample"], max_pairs=None)

    @cached_property
    def showcase(self) -> Plan:
        """The examples' links. It encodes a word's sentences only when asked for them."""
        return self.examples.plan(quota="all", max_count=300, senses=False)

    @cached_property
    def words(self) -> list[str]:
        """Words to show senses by: the paper's two if they occur, else the most linked ones."""
        if self.settings.words:
            return [word_key(word) for word in self.settings.words]
        plan, stops = self.showcase, stop_list(self.options["stop_words"])
        counts = Counter(dict(zip(plan.source.words.vocabulary, plan.counts, strict=True)))
        if min(counts["bank"], counts["hard"]) >= max(plan.options.min_count, 10):
            return ["bank", "hard"]
        return [word for word, _ in counts.most_common() if word not in stops][:2]
