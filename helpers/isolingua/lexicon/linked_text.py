"""A tagged corpus with its links, and the steps from there to scored candidates."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.model import EncoderOptions
from isolingua.lexicon.candidates import collect_candidates, describe_candidates, in_text_order
from isolingua.lexicon.confidence import load_weights, predict_confidence
from isolingua.lexicon.headwords import term_key
from isolingua.lexicon.memory import release_freed_memory
from isolingua.lexicon.phrase_extraction import TokenLinks, index_links, reverse_links
from isolingua.lexicon.phrase_pairs import add_cooccurrences, extract_pairs, find_term_translations
from isolingua.lexicon.spans import (
    Spans,
    concatenate_spans,
    ngram_spans,
    positions_of,
    split_by_word,
)
from isolingua.lexicon.tagging import FUNCTION, NUMBER, SYMBOL, TaggedText
from isolingua.lexicon.terms import extract_terms, find_occurrences

# Encoding is slow, so the neural aligner sees only the words whose best confidence is below this,
# and only so many sentence pairs of each.
NEURAL_THRESHOLD = 0.9
NEURAL_SENTENCES = 6


@dataclass(frozen=True, eq=False)
class LinkedText:
    """Both languages of a corpus, with the links between them.

    Attributes:
        source, target: The tagged text of each language.
        bitext: The tokens that the links' positions count.
        links: The word alignment.
        weight_set: The confidence's weights that suit the links: "hmm" or "links".
        encoder: The neural aligner's options, or None if it is not to be used.
    """

    source: TaggedText
    target: TaggedText
    bitext: Bitext
    links: TokenLinks
    weight_set: str
    encoder: EncoderOptions | None = None

    def reversed(self) -> "LinkedText":
        """Swap the source and the target."""
        return replace(
            self,
            source=self.target,
            target=self.source,
            bitext=Bitext(self.bitext.target, self.bitext.source),
            links=reverse_links(self.links),
        )

    @cached_property
    def terms(self) -> Spans:
        """Return every occurrence of the source's terms."""
        return extract_terms(self.source)

    def find_spans(self, words: Collection[str] | None) -> Spans:
        """Return every occurrence of these words and phrases, or of all words and terms."""
        if words is None:
            tokens = positions_of(self.source.tags != SYMBOL)
            return concatenate_spans([ngram_spans(tokens, 1), self.terms])
        keys = {term_key(word, self.source.language) for word in words}
        return find_occurrences(self.source, keys)

    def _collect_blocks(
        self, spans: Spans, top: int, neural: pd.DataFrame | None
    ) -> Iterator[pd.DataFrame]:
        """Yield the candidates of some words at a time, so that few phrase pairs are in memory."""
        source = self.source
        target = self.target
        term_translations = find_term_translations(source, target, self.terms, self.links)
        for rows in split_by_word(source.keys.ids, spans.start):
            block = spans.select(rows)
            pairs = extract_pairs(source, target, block, term_translations, self.links)
            pairs = add_cooccurrences(pairs, source, target, block, self.links)
            if neural is not None:
                in_block = neural["word"].isin(source.hashes(block))
                pairs = pd.concat([pairs, neural[in_block]], ignore_index=True)
            yield collect_candidates(pairs, source, target, top)
            del pairs, block  # or two blocks would be in memory at once

    def find_candidates(
        self, spans: Spans, top: int, neural: pd.DataFrame | None = None
    ) -> pd.DataFrame:
        """Return the candidates of these spans, from the links and any `neural` phrase pairs."""
        release_freed_memory()
        candidates = in_text_order(pd.concat(self._collect_blocks(spans, top, neural)))
        release_freed_memory()
        return describe_candidates(candidates, self.source, self.target)

    def select_uncertain(self, spans: Spans, candidates: pd.DataFrame) -> Spans:
        """Select the occurrences of low-confidence words in their shortest sentence pairs.

        Each word's sentences are chosen without regard to other words, so its entries are the same
        whether the lexicon is made for a list of words or for all.
        """
        source = self.source
        target = self.target
        best = candidates.groupby("word")["confidence"].max()
        is_uncertain = ~np.isin(source.hashes(spans), best.index[best >= NEURAL_THRESHOLD])
        is_uncertain &= ~np.isin(source.tags[spans.start], (FUNCTION, NUMBER))
        spans = spans.select(is_uncertain)

        lines = source.lines_of(spans.start)
        occurrences = pd.DataFrame({"word": source.hashes(spans)})
        occurrences["source"] = source.sentence_ids[lines]
        occurrences["target"] = target.sentence_ids[lines]
        occurrences["length"] = source.keys.lengths[lines] + target.keys.lengths[lines]
        occurrences = occurrences[target.keys.lengths[lines] > 0]
        occurrences = occurrences.drop_duplicates().sort_values("length", kind="stable")
        shortest = occurrences.groupby("word").head(NEURAL_SENTENCES)
        return spans.select(np.sort(shortest.index))

    def realign(
        self, spans: Spans, uncertain: Spans, top: int, encoder: EncoderOptions
    ) -> pd.DataFrame:
        """Align the sentences of the `uncertain` spans again, with the neural aligner.

        Returns:
            Their words' candidates, by those links and by the links of all `spans` together.
        """
        from isolingua.lexicon.neural_links import cached_neural_links

        source = self.source
        target = self.target
        lines = np.unique(source.lines_of(uncertain.start))
        links, similarities = cached_neural_links(self.bitext, lines, encoder)
        token_links = index_links(links, self.bitext)
        term_translations = find_term_translations(source, target, self.terms, token_links)
        neural = extract_pairs(source, target, uncertain, term_translations, token_links)
        zero = np.float32(0)
        neural = neural.assign(neural_score=neural["score"], score=zero, exclusive=zero)

        tokens = source.keys.offsets[links.pair] + links.source
        sums = np.bincount(tokens, similarities * np.asarray(links.scores), len(source))
        mean_similarity = sums / np.maximum(token_links.source_totals, 1e-6)
        neural["similarity"] = neural["neural_score"] * mean_similarity[neural["word_start"]]

        occurrences = pd.Series(source.hashes(uncertain)).value_counts()
        of_those_words = spans.select(np.isin(source.hashes(spans), occurrences.index))
        candidates = self.find_candidates(of_those_words, top, neural)
        candidates["neural_occurrences"] = candidates["word"].map(occurrences)
        return candidates

    def score_candidates(self, words: Collection[str] | None, top: int) -> pd.DataFrame:
        """Return the candidates of these words, or of all, with a `confidence`."""
        spans = self.find_spans(words)
        candidates = self.find_candidates(spans, top)
        candidates["confidence"] = predict_confidence(candidates, load_weights()[self.weight_set])
        if self.encoder is None:
            return candidates

        uncertain = self.select_uncertain(spans, candidates)
        if not len(uncertain.start):
            return candidates
        rescored = self.realign(spans, uncertain, top, self.encoder)
        rescored["confidence"] = predict_confidence(rescored, load_weights()["neural"])
        rescored = rescored.drop(columns="neural_occurrences")
        certain = candidates[~candidates["word"].isin(rescored["word"])]
        return pd.concat([certain, rescored], ignore_index=True)
