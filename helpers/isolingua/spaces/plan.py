"""What `build_anchors` will do, worked out before anything is encoded."""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from stop_words import StopWordError, get_stop_words

from isolingua.encoding.encoded_text import EncodedText
from isolingua.encoding.interface import Encoder
from isolingua.errors import InputError
from isolingua.spaces.options import AnchorOptions
from isolingua.spaces.selection import at_most, greedy_cover
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.words import word_key


def first_half(corpus: Corpus) -> np.ndarray:
    """A fixed half of the pairs. A source sentence with several translations stays on one side."""
    return np.array([zlib.crc32(text.encode()) % 2 == 0 for text in corpus.source], dtype=bool)


def stop_list(choice: str | Sequence[str]) -> set[str]:
    try:
        return set(map(word_key, get_stop_words(choice) if isinstance(choice, str) else choice))
    except StopWordError:
        raise InputError(
            f"there is no stop list for {choice!r}; give stop_words as a list, which may be empty"
        ) from None


class Plan:
    """The links that can be used, and the sentences chosen to serve them.

    Attributes:
        links: A row for each one-to-one link between two usable words: its `pair`, the tokens
            `source` and `target`, and their word ids `word` and `translation`.
        counts: The number of such links, by source word id.
        clustered: Whether each source word is to be split into senses.
        pairs: The sentence pairs to encode, in the order they were chosen.
        used: The rows of `links` whose vectors go into the anchors.
        target_sentences: The sentences from which each target word gets its own vector.
    """

    def __init__(
        self, corpus: Corpus, links: Links, encoders: Sequence[Encoder], options: AnchorOptions
    ) -> None:
        self.options = options
        self.source, self.target = (
            EncodedText(side, encoder, options.subwords, links.tokenizer)
            for side, encoder in zip((corpus.source, corpus.target), encoders, strict=True)
        )
        half = first_half(corpus) if options.disjoint else np.ones(len(corpus), dtype=bool)
        self.links = self._usable(links, half)
        vocabulary = self.source.words.vocabulary
        self.counts = np.bincount(self.links["word"], minlength=len(vocabulary))
        if not (self.counts >= options.min_count).any():
            raise InputError(
                f"found 0 anchors: no word has {options.min_count} usable links in these "
                f"{len(corpus):,} pairs. Add text, lower min_count, or set subwords=True"
            )
        self.clustered = np.zeros(len(vocabulary), dtype=bool)
        if options.senses:
            stops = stop_list(options.stop_words)
            frequent = self.counts > max(options.sense_threshold, options.min_count - 1)
            self.clustered = frequent & np.array([word not in stops for word in vocabulary])

        kept = self.links[self.counts[self.links["word"]] >= options.min_count]
        self.costs = self.source.costs + self.target.costs
        self.pairs = self._select(kept)
        used = kept[np.isin(kept["pair"], self.pairs)]
        self.used = used[at_most(used["word"].to_numpy(), options.max_count, options.seed)]
        self.target_sentences = self.pairs
        if options.disjoint:
            seen = {text for text, first in zip(corpus.target, half, strict=True) if first}
            unseen = np.array([text not in seen for text in corpus.target])
            self.target_sentences = cover_words(self.target, unseen, options)

    def _usable(self, links: Links, allowed: np.ndarray) -> pd.DataFrame:
        source, target = self.source.words, self.target.words
        if (
            len(links) != len(source)
            or (links.source >= source.lengths[links.pair]).any()
            or (links.target >= target.lengths[links.pair]).any()
        ):
            raise InputError("these links were not made for this corpus")
        links = links.one_to_one()
        i, j = source.offsets[links.pair] + links.source, target.offsets[links.pair] + links.target
        keep = self.source.usable[i] & self.target.usable[j] & allowed[links.pair]
        i, j = i[keep].astype(np.int32), j[keep].astype(np.int32)
        columns = {"pair": links.pair[keep], "source": i, "target": j}
        return pd.DataFrame(columns | {"word": source.ids[i], "translation": target.ids[j]})

    def _select(self, links: pd.DataFrame) -> np.ndarray:
        options, words, pairs = self.options, links["word"].to_numpy(), links["pair"].to_numpy()
        if options.selection == "random":
            order = np.random.default_rng(options.seed).permutation(np.unique(pairs))
        elif options.quota == "all":
            order = np.unique(pairs)
        else:
            needs = np.where(self.clustered, max(options.sense_quota, options.quota), options.quota)
            order = greedy_cover(words, pairs, self.costs, np.minimum(needs, options.max_count))
        order = order[np.cumsum(self.costs[order]) <= (options.budget or np.inf)]
        if not len(order):
            raise InputError(f"a budget of {options.budget} pieces does not cover one pair")
        return order

    def _work(self) -> list[tuple[EncodedText, np.ndarray]]:
        targets = np.union1d(self.pairs, self.target_sentences)
        return [(self.source, self.pairs), (self.target, targets)]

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

    def encode(self, scheduler: Any = None) -> None:
        for text, chosen in self._work():
            text.encode(chosen, scheduler)

    def spelt(self, links: pd.DataFrame) -> pd.DataFrame:
        """Rows whose `word` and `translation` are words in place of ids."""
        return links.assign(
            word=[self.source.words.vocabulary[index] for index in links["word"]],
            translation=[self.target.words.vocabulary[index] for index in links["translation"]],
        )

    def links_of(self, words: Iterable[str]) -> pd.DataFrame:
        keys = set(map(word_key, words))
        wanted = np.array([word in keys for word in self.source.words.vocabulary])
        return self.spelt(self.used[wanted[self.used["word"]]]).reset_index(drop=True)

    def vectors(self, links: pd.DataFrame, side: str) -> np.ndarray:
        """The `source` or `target` vectors of these links, encoded now if need be."""
        text = self.source if side == "source" else self.target
        text.encode(links["pair"].to_numpy())
        return text.vectors(links[side].to_numpy())

    def occurrences(self, word: str) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        """A word's used links, their source vectors and their target vectors."""
        if (rows := self.links_of([word])).empty:
            raise InputError(f"{word!r} has fewer than {self.options.min_count} usable links")
        return rows, self.vectors(rows, "source"), self.vectors(rows, "target")


def cover_words(
    text: EncodedText, allowed: np.ndarray, options: AnchorOptions, wanted: np.ndarray | None = None
) -> np.ndarray:
    """Allowed sentences that give the wanted (or all frequent) words their quota, with no links."""
    tokens = np.flatnonzero(text.usable & np.repeat(allowed, text.words.lengths))
    if options.quota == "all" and wanted is None:
        return np.unique(text.sentence_of(tokens))
    if wanted is None:
        counts = np.bincount(text.words.ids[text.usable], minlength=len(text.words.vocabulary))
        wanted = counts >= options.min_count
    needs = wanted * (options.max_count if options.quota == "all" else options.quota)
    return greedy_cover(text.words.ids[tokens], text.sentence_of(tokens), text.costs, needs)
