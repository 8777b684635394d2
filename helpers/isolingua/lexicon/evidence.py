"""What a linked corpus says of each word: its candidates, with their confidence."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.model import EncoderOptions
from isolingua.lexicon.candidates import find_candidates
from isolingua.lexicon.confidence import confidence, stored_weights
from isolingua.lexicon.forms import term_key
from isolingua.lexicon.matches import find_matches, with_guesses
from isolingua.lexicon.projection import token_links
from isolingua.lexicon.side import FUNCTION, NUMBER, SYMBOL, Side
from isolingua.lexicon.spans import Spans, joined, single_tokens
from isolingua.lexicon.terms import find_terms, occurrences
from isolingua.text.links import Links

DOUBTFUL = 0.9  # the neural aligner is asked about a word whose best confidence is below this


@dataclass(frozen=True, eq=False)
class LinkedText:
    """Both sides of a corpus, with the links between them.

    Attributes:
        weights: Which of the confidence's stored weights suit the links.
        encoder: That of the neural aligner, if it is to be asked.
    """

    source: Side
    target: Side
    bitext: Bitext
    links: Links
    weights: str
    encoder: EncoderOptions | None = None

    def reversed(self) -> "LinkedText":
        return replace(
            self,
            source=self.target,
            target=self.source,
            bitext=Bitext(self.bitext.target, self.bitext.source),
            links=replace(self.links, source=self.links.target, target=self.links.source),
        )

    @cached_property
    def terms(self) -> Spans:
        return find_terms(self.source)

    def spans(self, words: Collection[str] | None) -> Spans:
        """Every use of these words and terms, or of all."""
        if words is None:
            tokens = np.flatnonzero(self.source.kinds != SYMBOL)
            return joined([single_tokens(tokens), self.terms])
        return occurrences(self.source, {term_key(word, self.source.language) for word in words})

    def matches(self, spans: Spans) -> pd.DataFrame:
        links = token_links(self.links, self.source, self.target)
        matches = find_matches(self.source, self.target, spans, self.terms, links)
        return with_guesses(matches, self.source, self.target, spans, links)

    def candidates(self, matches: pd.DataFrame, keep: int) -> pd.DataFrame:
        return find_candidates(matches, self.source, self.target, keep)

    def doubtful_uses(self, spans: Spans, candidates: pd.DataFrame) -> Spans:
        """The uses to show to the neural aligner."""
        from isolingua.lexicon.second_opinion import shortest_uses

        best = candidates.groupby("word")["confidence"].max()
        is_doubtful = ~np.isin(self.source.codes(spans), best.index[best >= DOUBTFUL])
        is_doubtful &= ~np.isin(self.source.kinds[spans.start], (FUNCTION, NUMBER))
        return shortest_uses(spans.where(is_doubtful), self.source, self.target)

    def checked(
        self, matches: pd.DataFrame, uses: Spans, keep: int
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The neural aligner's matches for these uses, and their words' candidates by both."""
        from isolingua.lexicon.second_opinion import neural_links

        lines = np.unique(self.source.sentence_of[uses.start])
        links, similarities = neural_links(self.bitext, lines, self.encoder or EncoderOptions())
        between_tokens = token_links(links, self.source, self.target)
        found = find_matches(self.source, self.target, uses, self.terms, between_tokens)
        found = found.assign(checked=found["score"], score=np.float32(0), exclusive=np.float32(0))
        tokens = self.source.keys.offsets[links.pair] + links.source
        sums = np.bincount(tokens, similarities * np.asarray(links.scores), len(self.source))
        of_token = sums / np.maximum(between_tokens.source_totals, 1e-6)
        found["similarity"] = found["checked"] * of_token[found["word_start"]]
        checks = pd.Series(self.source.codes(uses)).value_counts()
        both = pd.concat([matches[matches["word"].isin(checks.index)], found], ignore_index=True)
        candidates = self.candidates(both, keep)
        return found, candidates.assign(checks=candidates["word"].map(checks))

    def judge(self, words: Collection[str] | None, keep: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The matches, and the candidates with their confidence."""
        spans = self.spans(words)
        matches = self.matches(spans)
        candidates = self.candidates(matches, keep)
        candidates["confidence"] = confidence(candidates, stored_weights()[self.weights])
        if self.encoder is None:
            return matches, candidates
        uses = self.doubtful_uses(spans, candidates)
        if not len(uses.start):
            return matches, candidates
        found, checked = self.checked(matches, uses, keep)
        checked["confidence"] = confidence(checked, stored_weights()["neural"])
        sure = candidates[~candidates["word"].isin(checked["word"])]
        return (
            pd.concat([matches, found], ignore_index=True),
            pd.concat([sure, checked.drop(columns="checks")], ignore_index=True),
        )
