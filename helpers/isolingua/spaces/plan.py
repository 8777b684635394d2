"""What `build_anchors` will do, worked out before anything is encoded."""

import zlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from stop_words import StopWordError, get_stop_words

from isolingua.arguments import type_checked
from isolingua.checked import require
from isolingua.encoding.encoded_text import EncodedText
from isolingua.encoding.interface import Encoder
from isolingua.errors import InputError
from isolingua.spaces.inputs import as_strings, require_scheduler
from isolingua.spaces.options import AnchorOptions
from isolingua.spaces.selection import at_most, greedy_cover
from isolingua.spaces.word_rules import SIDES, WordRules, rules_for_links, rules_of
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links

if TYPE_CHECKING:
    from distributed import Client


def first_half(corpus: Corpus) -> np.ndarray:
    """A fixed half of the pairs. A source sentence with several translations stays on one side."""
    return np.array([zlib.crc32(text.encode()) % 2 == 0 for text in corpus.source], dtype=bool)


def stop_list(choice: str | Sequence[str], rules: WordRules | None = None) -> set[str]:
    """The keys of these words, or of the stop words of this language."""
    try:
        words = get_stop_words(choice) if isinstance(choice, str) else choice
    except StopWordError:
        raise InputError(
            f"there is no stop list for {choice!r}; give stop_words as a list, which may be empty"
        ) from None
    return set((rules or WordRules()).keys(words))


class Plan:
    """What `plan_anchors` returns: the links that can be used, and the sentences to serve them.

    Attributes:
        source, target: Each side as its encoder sees it. `skipped` counts the words that can have
            no vector, by reason.
        links: A row for each one-to-one link between two usable words: its `pair`, the tokens
            `source` and `target`, and their word ids `word` and `translation`.
        counts: The number of such links, by source word id.
        clustered: Whether each source word is to be split into senses.
        costs: The pieces of each sentence pair of the corpus.
        pairs: The sentence pairs to encode, in the order they were chosen.
        used: The rows of `links` whose vectors go into the anchors.
        target_sentences: The sentences from which each target word gets its own vector.
    """

    @type_checked
    def __init__(
        self, corpus: Corpus, links: Links, encoders: Sequence[Encoder], options: AnchorOptions
    ) -> None:
        source_encoder, target_encoder = encoders
        source_rules, target_rules = rules_for_links(corpus, links)
        self.options = options
        self.source = encoded_text(corpus.source, source_encoder, options.subwords, source_rules)
        self.target = encoded_text(corpus.target, target_encoder, options.subwords, target_rules)
        self.costs = self.source.costs + self.target.costs

        allowed = first_half(corpus) if options.disjoint else np.ones(len(corpus), dtype=bool)
        self.links = self._usable_links(links, allowed)
        self.counts = np.bincount(self.links["word"], minlength=len(self.source.words.vocabulary))
        has_anchor = self.counts >= options.min_count
        if not has_anchor.any():
            raise InputError(
                f"found 0 anchors: no word has {options.min_count} usable links in these "
                f"{len(corpus):,} pairs. Add text, lower min_count, or set subwords=True"
            )
        self.clustered = has_anchor & self._may_be_split()

        anchor_links = self.links[has_anchor[self.links["word"]]]
        self.pairs = self._select_pairs(anchor_links)
        chosen_links = anchor_links[np.isin(anchor_links["pair"], self.pairs)]
        within_limit = at_most(chosen_links["word"].to_numpy(), options.max_count, options.seed)
        self.used = chosen_links[within_limit]

        self.target_sentences = self.pairs
        if options.disjoint:
            seen = {text for text, first in zip(corpus.target, allowed, strict=True) if first}
            unseen = np.array([text not in seen for text in corpus.target])
            self.target_sentences = cover_words(self.target, unseen, options)

    def __repr__(self) -> str:
        pairs = f"{len(self.pairs):,} of {len(self.costs):,} pairs"
        return (
            f"Plan({self.used['word'].nunique():,} source words; {pairs}; {self.pieces:,} pieces)"
        )

    def _usable_links(self, links: Links, allowed: np.ndarray) -> pd.DataFrame:
        source = self.source.words
        target = self.target.words
        if (
            len(links) != len(source)
            or (links.source >= source.lengths[links.pair]).any()
            or (links.target >= target.lengths[links.pair]).any()
        ):
            raise InputError("these links were not made for this corpus")
        links = links.one_to_one()
        source_tokens = source.offsets[links.pair] + links.source
        target_tokens = target.offsets[links.pair] + links.target
        usable = self.source.usable[source_tokens] & self.target.usable[target_tokens]
        keep = usable & allowed[links.pair]
        source_tokens = source_tokens[keep].astype(np.int32)
        target_tokens = target_tokens[keep].astype(np.int32)
        return pd.DataFrame(
            {
                "pair": links.pair[keep],
                "source": source_tokens,
                "target": target_tokens,
                "word": source.ids[source_tokens],
                "translation": target.ids[target_tokens],
            }
        )

    def _may_be_split(self) -> np.ndarray:
        """For each source word, whether it is frequent enough to cluster, and no stop word."""
        vocabulary = self.source.words.vocabulary
        if not self.options.senses:
            return np.zeros(len(vocabulary), dtype=bool)
        stop_words = stop_list(self.options.stop_words, rules_of(self.source.words))
        is_content_word = np.array([word not in stop_words for word in vocabulary])
        return is_content_word & (self.counts > self.options.sense_threshold)

    def _select_pairs(self, links: pd.DataFrame) -> np.ndarray:
        options = self.options
        pairs = links["pair"].to_numpy()
        if options.selection == "random":
            order = np.random.default_rng(options.seed).permutation(np.unique(pairs))
        elif options.quota == "all":
            order = np.unique(pairs)
        else:
            sense_quota = max(options.sense_quota, options.quota)
            needs = np.where(self.clustered, sense_quota, options.quota)
            needs = np.minimum(needs, options.max_count)
            order = greedy_cover(links["word"].to_numpy(), pairs, self.costs, needs)
        if options.budget is not None:
            order = order[np.cumsum(self.costs[order]) <= options.budget]
        if not len(order):
            raise InputError(f"a budget of {options.budget} pieces does not cover one pair")
        return order

    def _work(self) -> list[tuple[EncodedText, np.ndarray]]:
        """Each side, with its sentences to encode."""
        target_sentences = np.union1d(self.pairs, self.target_sentences)
        return [(self.source, self.pairs), (self.target, target_sentences)]

    @property
    def pieces(self) -> int:
        """The pieces of the chosen sentences, on both sides."""
        return sum(int(text.costs[chosen].sum()) for text, chosen in self._work())

    @property
    def missing(self) -> int:
        """Those of the pieces that are not in the cache yet."""
        return sum(int(text.costs[text.missing(chosen)].sum()) for text, chosen in self._work())

    def seconds(self) -> float:
        """An estimate of the time that the missing pieces will take on this machine."""
        return sum(text.seconds(chosen) for text, chosen in self._work())

    def encode(self, scheduler: "Client | str | None" = None) -> None:
        """Put the chosen sentences in the cache, here or on the workers of a Dask scheduler."""
        require_scheduler(scheduler)
        for text, chosen in self._work():
            text.encode(chosen, scheduler)

    @type_checked
    def with_words(self, links: pd.DataFrame) -> pd.DataFrame:
        """These rows of `links`, with words in place of the ids in `word` and `translation`."""
        _require_numbers(links, ["word", "translation"])
        source_words = self.source.words.vocabulary
        target_words = self.target.words.vocabulary
        return links.assign(
            word=[source_words[word_id] for word_id in links["word"].tolist()],
            translation=[target_words[word_id] for word_id in links["translation"].tolist()],
        )

    @type_checked
    def links_of(self, words: Iterable[str]) -> pd.DataFrame:
        """The used links of these source words, with words in place of ids."""
        wanted = among(self.source, as_strings("words", words))
        links = self.used[wanted[self.used["word"]]]
        return self.with_words(links).reset_index(drop=True)

    @type_checked
    def vectors(self, links: pd.DataFrame, side: str) -> np.ndarray:
        """The `source` or `target` vectors of these links, encoded now if need be."""
        require("side", side, SIDES)
        _require_numbers(links, ["pair", side])
        text = self.source if side == "source" else self.target
        text.encode(links["pair"].to_numpy())
        return text.vectors(links[side].to_numpy())

    @type_checked
    def occurrences(self, word: str) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        """A word's used links, their source vectors and their target vectors."""
        links = self.links_of([word])
        if links.empty:
            raise InputError(f"{word!r} has fewer than {self.options.min_count} usable links")
        return links, self.vectors(links, "source"), self.vectors(links, "target")


def _require_numbers(links: pd.DataFrame, columns: list[str]) -> None:
    for column in columns:
        if column not in links or not pd.api.types.is_integer_dtype(links[column]):
            raise InputError(f"`links` needs the numbers of the column {column!r} of `plan.links`")


def encoded_text(
    sentences: Sequence[str], encoder: Encoder, subwords: bool, rules: WordRules
) -> EncodedText:
    return EncodedText(sentences, encoder, subwords, rules.tokenizer, rules.language)


def among(text: EncodedText, words: Iterable[str]) -> np.ndarray:
    """For each word id of the text, whether it is one of these words."""
    keys = set(rules_of(text.words).keys(words))
    return np.array([word in keys for word in text.words.vocabulary], dtype=bool)


def usable_counts(text: EncodedText) -> np.ndarray:
    """For each word id of the text, its occurrences that can be given a vector."""
    return np.bincount(text.words.ids[text.usable], minlength=len(text.words.vocabulary))


def cover_words(
    text: EncodedText, allowed: np.ndarray, options: AnchorOptions, wanted: np.ndarray | None = None
) -> np.ndarray:
    """Allowed sentences that give the wanted (or all frequent) words their quota, with no links."""
    in_allowed_sentence = np.repeat(allowed, text.words.lengths)
    tokens = np.flatnonzero(text.usable & in_allowed_sentence)
    sentences = text.sentence_of(tokens)
    if options.quota == "all" and wanted is None:
        return np.unique(sentences)
    if wanted is None:
        wanted = usable_counts(text) >= options.min_count
    quota = options.max_count if options.quota == "all" else options.quota
    return greedy_cover(text.words.ids[tokens], sentences, text.costs, wanted * quota)
