"""One language pair as the settings describe it: its text, links, models and dictionaries."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from stop_words import safe_get_stop_words

from isolingua.alignment.aligner import cached_align
from isolingua.alignment.registry import ALIGNERS
from isolingua.chapters.settings import Settings
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.corpora import load_corpus, remove_sentences
from isolingua.datasets.dictionaries import load_dictionary
from isolingua.errors import InputError, warn
from isolingua.io.corpus import read_parallel
from isolingua.io.dictionary import read_dictionary
from isolingua.io.links import read_links
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.building import build_anchors, plan_anchors
from isolingua.spaces.options import AnchorOptions
from isolingua.spaces.plan import Plan
from isolingua.spaces.stop_lists import stop_list
from isolingua.text.corpus import Corpus
from isolingua.text.dictionary import Dictionary
from isolingua.text.languages import language_of
from isolingua.text.links import Links
from isolingua.text.words import UNSPACED, Tokens, require_segmented, tokenize, word_key

SAMPLE_LANGUAGES = ("de", "nl", "ar")  # those that the built-in sample pairs with English
PAPERS_WORDS = ["bank", "hard"]  # the ambiguous words of Xu and Koehn's Table 4
# A scatter plot of a word's occurrences shows no senses below the first, and is a blot above the
# second.
FEWEST_TO_DRAW = 10
MOST_TO_DRAW = 300
WORDS_TO_DRAW = 12  # a link grid of sentences this long fits the page


def _is_unsegmented(sentences: Sequence[str]) -> bool:
    """Return whether the text is written without spaces between its words."""
    if not any(UNSPACED.search(sentence) for sentence in sentences if not sentence.isascii()):
        return False
    try:
        require_segmented(tokenize(sentences), "given")
    except InputError:
        return True
    return False


def _word_keys_at(tokens: Tokens, sentences: np.ndarray, positions: np.ndarray) -> pd.Categorical:
    """Return the word key of the token at each sentence and position."""
    keyed = tokens.keyed()
    ids = keyed.ids[keyed.offsets[sentences] + positions]
    return pd.Categorical.from_codes(ids, pd.Index(keyed.vocabulary))


class LanguagePair:
    """The text, links, encoders and dictionaries that the settings name. Each loads on first use.

    Args:
        settings: The chapter's settings.
        corpus: Text to use in place of the one that the settings name.

    Attributes:
        codes: The source's and the target's language code.
        plain_codes: Those without region or script, as the catalogue has them.
        models: The source's and the target's encoder.
        corpora: The data sets that hold the text, unless there is a `source_file`.
        options: The arguments of `build_anchors` that follow the corpus and the links.
    """

    def __init__(self, settings: Settings, corpus: Corpus | None = None) -> None:
        self.settings = settings
        self._given_corpus = corpus
        self.codes = (settings.source_language, settings.target_language)
        self.plain_codes = tuple(language_of(code) or code for code in self.codes)
        source = settings.for_language(settings.source_language)
        target = settings.for_language(settings.target_language)
        beside_english = source if settings.target_language == "en" else target
        self.corpora = settings.corpora or beside_english.corpora
        self.models = (settings.source_model or source.model, settings.target_model or target.model)

        self.options: dict[str, Any] = settings.model_dump(include=set(AnchorOptions.model_fields))
        self.options["source_model"] = self.models[0]
        self.options["target_model"] = self.models[1]
        self.options["device"] = settings.device
        if settings.subwords is None:
            self.options["subwords"] = source.subwords or target.subwords
        if settings.stop_words is None:
            self.options["stop_words"] = self._default_stop_words()

    def _default_stop_words(self) -> str | list[str]:
        language = self.plain_codes[0]
        if safe_get_stop_words(language):
            return language
        if self.settings.senses:
            warn(f"no stop list for {language!r}, so any word may be split")
        return []

    @property
    def name(self) -> str:
        """The two language codes, such as `en-de`."""
        return "-".join(self.codes)

    @property
    def origin(self) -> str:
        """The names of the files or of the data sets."""
        files = (self.settings.source_file, self.settings.target_file)
        names = [Path(file).name for file in files if file]
        return ", ".join(names or self.corpora)

    @property
    def _in_sample(self) -> bool:
        source, target = self.plain_codes
        return source == "en" and target in SAMPLE_LANGUAGES

    def changed(self, **changes: Any) -> "LanguagePair":
        """Return a copy of the pair with these settings changed."""
        return LanguagePair(self.settings.changed(**changes), self._given_corpus)

    def without(self, sentences: Iterable[str], reason: str) -> "LanguagePair":
        """Return the pair without the sentence pairs that have one of these on either side.

        What is left is aligned anew by the `aligner`, since a `links_file` has seen them all.
        """
        settings = self.settings.changed(links_file=None, tokenizer=self.tokenizer)
        return LanguagePair(settings, remove_sentences(self.corpus, sentences, reason))

    @cached_property
    def corpus(self) -> Corpus:
        """The parallel text: the user's files, or else the profile's data sets."""
        settings = self.settings
        if self._given_corpus is not None:
            return self._given_corpus
        if not settings.source_file:
            return load_corpus(self.corpora, *self.codes, settings.max_pairs)
        return read_parallel(
            settings.source_file,
            settings.target_file,
            columns=settings.columns,
            header=settings.header,
            languages=self.codes,
            encoding=settings.encoding,
        )

    @cached_property
    def tokenizer(self) -> str:
        """The tokenizer, with `auto` settled from the text."""
        if self.settings.tokenizer != "auto":
            return self.settings.tokenizer
        sides = (self.corpus.source, self.corpus.target)
        return "icu" if any(_is_unsegmented(side) for side in sides) else "words"

    @property
    def symmetrize(self) -> str:
        """The symmetrization that the settings name, or else the aligner's default."""
        if "symmetrize" in self.settings.model_fields_set:
            return self.settings.symmetrize
        return ALIGNERS[self.settings.aligner].symmetrize

    @cached_property
    def links(self) -> Links:
        """The word links: those of the `links_file`, or else the aligner's."""
        settings = self.settings
        if settings.links_file:
            return read_links(settings.links_file, self.corpus)
        return cached_align(
            self.corpus,
            self.symmetrize,
            method=settings.aligner,
            tokenizer=self.tokenizer,
            languages=self.codes,
            **settings.aligner_options(settings.aligner),
        )

    def count_links(self, links: Links) -> pd.DataFrame:
        """Count how often these links of `corpus` join each two words, most frequent first.

        The columns are `word` and `translation`, in lower case, and `links`.
        """
        if len(links) != len(self.corpus):
            raise InputError("these links were not made for this corpus")
        source = tokenize(self.corpus.source, links.tokenizer, links.languages[0])
        target = tokenize(self.corpus.target, links.tokenizer, links.languages[1])
        linked = pd.DataFrame(
            {
                "word": _word_keys_at(source, links.pair, links.source),
                "translation": _word_keys_at(target, links.pair, links.target),
            }
        )
        counts = linked.groupby(["word", "translation"], sort=False, observed=True).size()
        table = counts.sort_values(ascending=False, kind="stable").reset_index(name="links")
        return table.astype({"word": str, "translation": str})

    def _read_dictionary(self, part: str, file: str | None) -> Dictionary:
        settings = self.settings
        if not file:
            return load_dictionary(settings.dictionaries, part, *self.plain_codes)
        try:
            return read_dictionary(
                file, languages=self.codes, encoding=settings.dictionary_encoding
            )
        except InputError as error:  # the advice must name the setting, not the reader's argument
            raise InputError(str(error).replace("`encoding`", "`dictionary_encoding`")) from None

    @property
    def has_train(self) -> bool:
        """Whether the user or the catalogue has a training dictionary for these languages."""
        if self.settings.train_dictionary:
            return True
        entry = dataset(self.settings.dictionaries)
        if entry.form == "sample":
            return self._in_sample
        return "train" in entry.paths("-".join(self.plain_codes))

    @cached_property
    def train(self) -> Dictionary:
        """The training dictionary."""
        return self._read_dictionary("train", self.settings.train_dictionary)

    @cached_property
    def test(self) -> Dictionary:
        """The test dictionary."""
        return self._read_dictionary("test", self.settings.test_dictionary)

    def plan(self, **changes: Any) -> Plan:
        """Call `plan_anchors` with `options` and these changes."""
        options = self.options | changes
        return plan_anchors(self.corpus, self.links, **options)

    def anchors(self, **changes: Any) -> Anchors:
        """Call `build_anchors` with `options` and these changes."""
        options = self.options | changes
        return build_anchors(self.corpus, self.links, scheduler=self.settings.scheduler, **options)

    @cached_property
    def examples(self) -> "LanguagePair":
        """Text to quote from: the built-in sample where it has this pair, else the pair's own."""
        if self.settings.source_file or not self._in_sample:
            return self
        return LanguagePair(self.settings.changed(corpora=["sample"], max_pairs=None))

    def short_example(self, number: int) -> tuple[str, str]:
        """Return a sentence pair of `examples` to draw. Number 0 is nearest to twelve words."""
        corpus = self.examples.corpus
        source = tokenize(corpus.source, self.tokenizer, self.codes[0])
        target = tokenize(corpus.target, self.tokenizer, self.codes[1])
        lengths = np.maximum(source.lengths, target.lengths)
        nearest_first = np.argsort(abs(lengths - WORDS_TO_DRAW), kind="stable")
        chosen = nearest_first[number % len(corpus)]
        return corpus.source[chosen], corpus.target[chosen]

    @cached_property
    def example_plan(self) -> Plan:
        """The plan of `examples`, which encodes a word's sentences only on demand."""
        return self.examples.plan(quota="all", max_count=MOST_TO_DRAW, senses=False)

    @cached_property
    def words(self) -> list[str]:
        """The words whose senses are drawn: the paper's two, or else the two most linked."""
        if self.settings.words:
            return [word_key(word) for word in self.settings.words]
        plan = self.example_plan
        counts = Counter(dict(zip(plan.source.words.vocabulary, plan.counts, strict=True)))
        enough = max(plan.options.min_count, FEWEST_TO_DRAW)
        if all(counts[word] >= enough for word in PAPERS_WORDS):
            return list(PAPERS_WORDS)
        stop_words = stop_list(self.options["stop_words"])
        return [word for word, _ in counts.most_common() if word not in stop_words][:2]
