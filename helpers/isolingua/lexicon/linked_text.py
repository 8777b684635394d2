"""A tagged corpus with its links, and the steps from there to scored candidates."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.model import EncoderOptions
from isolingua.lexicon.candidates import collect_candidates
from isolingua.lexicon.confidence import load_weights, predict_confidence
from isolingua.lexicon.headwords import term_key
from isolingua.lexicon.phrase_extraction import index_links
from isolingua.lexicon.phrase_pairs import add_cooccurrences, extract_pairs
from isolingua.lexicon.spans import Spans, concatenate_spans, ngram_spans
from isolingua.lexicon.tagging import FUNCTION, NUMBER, SYMBOL, TaggedText
from isolingua.lexicon.terms import extract_terms, find_occurrences
from isolingua.text.links import Links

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
    links: Links
    weight_set: str
    encoder: EncoderOptions | None = None

    def reversed(self) -> "LinkedText":
        """Swap the source and the target."""
        return replace(
            self,
            source=self.target,
            target=self.source,
            bitext=Bitext(self.bitext.target, self.bitext.source),
            links=replace(self.links, source=self.links.target, target=self.links.source),
        )

    @cached_property
    def terms(self) -> Spans:
        """Return every occurrence of the source's terms."""
        return extract_terms(self.source)

    def find_spans(self, words: Collection[str] | None) -> Spans:
        """Return every occurrence of these words and phrases, or of all words and terms."""
        if words is None:
            tokens = np.flatnonzero(self.source.tags != SYMBOL)
            return concatenate_spans([ngram_spans(tokens, 1), self.terms])
        keys = {term_key(word, self.source.language) for word in words}
        return find_occurrences(self.source, keys)

    def find_pairs(self, spans: Spans) -> pd.DataFrame:
        """Return the phrase pairs of these spans, with co-occurrences for unlinked words."""
        links = index_links(self.links, self.source, self.target)
        pairs = extract_pairs(self.source, self.target, spans, self.terms, links)
        return add_cooccurrences(pairs, self.source, self.target, spans, links)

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

        lines = source.line_of[spans.start]
        occurrences = pd.DataFrame({"word": source.hashes(spans)})
        occurrences["source"] = source.sentence_ids()[lines]
        occurrences["target"] = target.sentence_ids()[lines]
        occurrences["length"] = source.keys.lengths[lines] + target.keys.lengths[lines]
        occurrences = occurrences[target.keys.lengths[lines] > 0]
        occurrences = occurrences.drop_duplicates().sort_values("length", kind="stable")
        shortest = occurrences.groupby("word").head(NEURAL_SENTENCES)
        return spans.select(np.sort(shortest.index))

    def realign(
        self, pairs: pd.DataFrame, spans: Spans, top: int, encoder: EncoderOptions
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Align the spans' sentences again with the neural aligner.

        Returns:
            Its phrase pairs, and the candidates of the spans' words by those and `pairs` together.
        """
        from isolingua.lexicon.neural_links import cached_neural_links

        lines = np.unique(self.source.line_of[spans.start])
        links, similarities = cached_neural_links(self.bitext, lines, encoder)
        token_links = index_links(links, self.source, self.target)
        neural = extract_pairs(self.source, self.target, spans, self.terms, token_links)
        zero = np.float32(0)
        neural = neural.assign(neural_score=neural["score"], score=zero, exclusive=zero)

        tokens = self.source.keys.offsets[links.pair] + links.source
        sums = np.bincount(tokens, similarities * np.asarray(links.scores), len(self.source))
        mean_similarity = sums / np.maximum(token_links.source_totals, 1e-6)
        neural["similarity"] = neural["neural_score"] * mean_similarity[neural["word_start"]]

        occurrences = pd.Series(self.source.hashes(spans)).value_counts()
        both = pd.concat([pairs[pairs["word"].isin(occurrences.index)], neural], ignore_index=True)
        candidates = collect_candidates(both, self.source, self.target, top)
        candidates["neural_occurrences"] = candidates["word"].map(occurrences)
        return neural, candidates

    def score_candidates(
        self, words: Collection[str] | None, top: int
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the phrase pairs of these words, and their candidates with a `confidence`."""
        spans = self.find_spans(words)
        pairs = self.find_pairs(spans)
        candidates = collect_candidates(pairs, self.source, self.target, top)
        candidates["confidence"] = predict_confidence(candidates, load_weights()[self.weight_set])
        if self.encoder is None:
            return pairs, candidates

        uncertain = self.select_uncertain(spans, candidates)
        if not len(uncertain.start):
            return pairs, candidates
        neural_pairs, rescored = self.realign(pairs, uncertain, top, self.encoder)
        rescored["confidence"] = predict_confidence(rescored, load_weights()["neural"])
        rescored = rescored.drop(columns="neural_occurrences")
        certain = candidates[~candidates["word"].isin(rescored["word"])]
        pairs = pd.concat([pairs, neural_pairs], ignore_index=True)
        return pairs, pd.concat([certain, rescored], ignore_index=True)
