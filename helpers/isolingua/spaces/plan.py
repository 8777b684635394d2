"""Plan the work of `build_anchors`: find the usable links, and choose the sentences to encode."""

import zlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from isolingua.arguments import as_strings, require_at_least, type_checked
from isolingua.encoding.encoded_text import EncodedText
from isolingua.encoding.interface import Encoder
from isolingua.errors import InputError
from isolingua.spaces.anchors import LEFT_OUT, left_out_notes
from isolingua.spaces.options import AnchorOptions
from isolingua.spaces.selection import cap_occurrences, greedy_cover
from isolingua.spaces.stop_lists import stop_list
from isolingua.spaces.word_rules import WordRules, rules_for_links, rules_of
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.screening import Screening

if TYPE_CHECKING:
    from distributed import Client

_OTHER_CORPUS = "these links were not made for this corpus"


@type_checked
def first_half(corpus: Corpus) -> np.ndarray:
    """Choose the half of a corpus from which `disjoint` anchors take their source vectors.

    Args:
        corpus: The parallel text.

    Returns:
        A mask of the pairs. Equal source sentences fall in the same half.

    Example:
        >>> corpus = il.Corpus(["Please", "No", "Please"], ["Bitte", "Nein", "Gern"])
        >>> il.first_half(corpus).tolist()
        [True, False, True]
    """
    return np.array([zlib.crc32(text.encode()) % 2 == 0 for text in corpus.source], dtype=bool)


def unseen_pairs(corpus: Corpus, seen: np.ndarray) -> np.ndarray:
    """Return a mask of the pairs that share no sentence with the seen, in any case or spacing."""
    unseen = ~seen
    for side in (corpus.source, corpus.target):
        wordings = pd.Series(["".join(text.casefold().split()) for text in side])
        unseen &= ~wordings.isin(wordings[seen]).to_numpy()
    return unseen


def left_out_report(screening: Screening) -> dict[str, int]:
    """Name the counts of the pairs that were left out, as a report of anchors does."""
    return {LEFT_OUT + cause: count for cause, count in screening.left_out.items()}


class Plan:
    """The usable links of a corpus and the sentences to encode, from `plan_anchors`.

    Attributes:
        source, target: Each side as its encoder sees it. `skipped` counts the words that can have
            no vector, by reason.
        links: A row for each one-to-one link between two usable words: its `pair`, the tokens
            `source` and `target`, and their word ids `word` and `translation`.
        counts: The number of such links, by source word id.
        clustered: Whether each source word is to be split into senses.
        left_out: The number of pairs that the check of the corpus left out, by cause.
        costs: The pieces of each sentence pair of the corpus; 0 for one that is left out.
        pairs: The sentence pairs to encode, in the order they were chosen.
        used: The rows of `links` whose vectors go into the anchors.
        target_sentences: The sentences from which each target word gets its own vector.
    """

    def __init__(
        self,
        corpus: Corpus,
        links: Links,
        encoders: Sequence[Encoder],
        options: AnchorOptions,
        screening: Screening,
    ) -> None:
        if len(links) != len(corpus):
            raise InputError(_OTHER_CORPUS)
        corpus = screening.blank(corpus)
        links = links.where(screening.kept[links.pair])
        self.left_out = left_out_report(screening)

        source_encoder, target_encoder = encoders
        source_rules, target_rules = rules_for_links(corpus, links)
        self.options = options
        self.source = encoded_text(corpus.source, source_encoder, options.subwords, source_rules)
        self.target = encoded_text(corpus.target, target_encoder, options.subwords, target_rules)
        self.costs = np.where(screening.kept, self.source.costs + self.target.costs, 0)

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
        within_limit = cap_occurrences(
            chosen_links["word"].to_numpy(), options.max_count, options.seed
        )
        self.used = chosen_links[within_limit]

        self.target_sentences = self.pairs
        if options.disjoint:
            unseen = unseen_pairs(corpus, allowed)
            self.target_sentences = _cover_frequent_words(self.target, unseen, options)

    def __repr__(self) -> str:
        notes = [
            f"{self.used['word'].nunique():,} source words",
            f"{len(self.pairs):,} of {len(self.costs):,} pairs",
            f"{self.pieces:,} pieces",
            *left_out_notes(self.left_out),
        ]
        return f"Plan({'; '.join(notes)})"

    def _usable_links(self, links: Links, allowed: np.ndarray) -> pd.DataFrame:
        """List the one-to-one links of the allowed pairs whose two words can have a vector."""
        source = self.source.words
        target = self.target.words
        past_source = links.source >= source.lengths[links.pair]
        past_target = links.target >= target.lengths[links.pair]
        if past_source.any() or past_target.any():
            raise InputError(_OTHER_CORPUS)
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
        """Return a mask of the source words that are frequent enough and are no stop words."""
        vocabulary = self.source.words.vocabulary
        if not self.options.senses:
            return np.zeros(len(vocabulary), dtype=bool)
        stop_words = stop_list(self.options.stop_words, rules_of(self.source.words))
        is_content_word = np.array([word not in stop_words for word in vocabulary])
        return is_content_word & (self.counts > self.options.sense_threshold)

    def _select_pairs(self, links: pd.DataFrame) -> np.ndarray:
        """Choose the sentence pairs to encode, in order, within the quota and the budget."""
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

    def _sentences_by_side(self) -> list[tuple[EncodedText, np.ndarray]]:
        """Return each side's text, with the numbers of its sentences to encode."""
        target_sentences = np.union1d(self.pairs, self.target_sentences)
        return [(self.source, self.pairs), (self.target, target_sentences)]

    @property
    def pieces(self) -> int:
        """The number of subword pieces in the chosen sentences, on both sides."""
        return sum(int(text.costs[chosen].sum()) for text, chosen in self._sentences_by_side())

    @property
    def missing(self) -> int:
        """The number of those pieces that are not in the cache yet."""
        return sum(
            int(text.costs[text.missing(chosen)].sum())
            for text, chosen in self._sentences_by_side()
        )

    def seconds(self) -> float:
        """Estimate the encoding time on this machine, from a trial on a few sentences.

        Returns:
            The seconds that the missing pieces will take.
        """
        return sum(text.seconds(chosen) for text, chosen in self._sentences_by_side())

    def encode(self, scheduler: "Client | str | None" = None) -> None:
        """Encode the chosen sentences into the cache, here or on a Dask scheduler's workers."""
        for text, chosen in self._sentences_by_side():
            text.encode(chosen, scheduler)

    def with_words(self, links: pd.DataFrame) -> pd.DataFrame:
        """Replace the ids in the columns `word` and `translation` by their words."""
        source_words = self.source.words.vocabulary
        target_words = self.target.words.vocabulary
        return links.assign(
            word=[source_words[word_id] for word_id in links["word"].tolist()],
            translation=[target_words[word_id] for word_id in links["translation"].tolist()],
        )

    def links_of(self, words: Iterable[str]) -> pd.DataFrame:
        """Return the used links of these source words, with words in place of ids."""
        wanted = vocabulary_mask(self.source, words)
        links = self.used[wanted[self.used["word"]]]
        return self.with_words(links).reset_index(drop=True)

    def vectors(self, links: pd.DataFrame, side: str) -> np.ndarray:
        """Return the `source` or `target` vectors of these links, encoding any that are missing."""
        text = self.source if side == "source" else self.target
        text.encode(links["pair"].to_numpy())
        return text.vectors(links[side].to_numpy())

    @type_checked
    def occurrences(
        self, word: str | Iterable[str], limit: int | None = None
    ) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        """Fetch the vectors behind a word's anchor, encoding any that are missing.

        Args:
            word: A source word that has an anchor. Or a list, of which those without are skipped.
            limit: The most occurrences of each word, chosen at random.

        Returns:
            A table of the used links, their source vectors, and their target vectors.
        """
        require_at_least("limit", limit, 1)
        links = self.links_of([word] if isinstance(word, str) else as_strings("word", word))
        if links.empty:
            name = repr(word) if isinstance(word, str) else "each of these words"
            raise InputError(f"{name} has fewer than {self.options.min_count} usable links")
        if limit is not None:
            within_limit = cap_occurrences(pd.factorize(links["word"])[0], limit, self.options.seed)
            links = links[within_limit].reset_index(drop=True)
        return links, self.vectors(links, "source"), self.vectors(links, "target")


def encoded_text(
    sentences: Sequence[str], encoder: Encoder, subwords: bool, rules: WordRules
) -> EncodedText:
    """Split sentences by the rules, and prepare them for the encoder."""
    return EncodedText(sentences, encoder, subwords, rules.tokenizer, rules.language)


def vocabulary_mask(text: EncodedText, words: Iterable[str]) -> np.ndarray:
    """Return a mask over the text's vocabulary that is True for these words."""
    keys = set(rules_of(text.words).keys(words))
    return np.array([word in keys for word in text.words.vocabulary], dtype=bool)


def usable_counts(text: EncodedText) -> np.ndarray:
    """Count, for each word of the vocabulary, the occurrences that can have a vector."""
    return np.bincount(text.words.ids[text.usable], minlength=len(text.words.vocabulary))


def _cover_frequent_words(
    text: EncodedText, allowed: np.ndarray, options: AnchorOptions
) -> np.ndarray:
    """Choose allowed sentences that give each frequent word its quota, without regard to links."""
    in_allowed_sentence = np.repeat(allowed, text.words.lengths)
    tokens = np.flatnonzero(text.usable & in_allowed_sentence)
    sentences = text.sentence_of(tokens)
    if options.quota == "all":
        return np.unique(sentences)
    is_frequent = usable_counts(text) >= options.min_count
    return greedy_cover(text.words.ids[tokens], sentences, text.costs, is_frequent * options.quota)
