"""Choose a mapping method and its strength on held-out training words, never on test words."""

import math
from collections.abc import Iterable
from functools import cached_property

import pandas as pd

from isolingua.chapters.pair import LanguagePair
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.evaluation import evaluate
from isolingua.spaces.mapping import fit_mapping
from isolingua.spaces.mapping_methods import METHODS, checked_strength
from isolingua.spaces.space_map import SpaceMap
from isolingua.spaces.word_rules import keyed_dictionary

# A method that has no row here is tried at its default strength.
STRENGTHS: dict[str, list[float]] = {
    "least-squares": [0.1, 1],
    "whitened": [0.3, 3, 30],
    "rcsls": [3, 10],
}
LINK_WEIGHTS = (0.1, 0.2, 0.5, 1, 2)
HELD_OUT_SHARE = 0.25  # enough words to score on, while most are left to fit on


class MapChoice:
    """Fits each method without the rarest quarter of the training words, and scores it on those.

    The rarest are the most like the test words. Of equal scores, the one tried first wins.

    Args:
        pair: Gives the two dictionaries, and the settings of normalization and CSLS.
        methods: Those of `fit_mapping` to try; by default all.
        all_anchors: Fit on every anchor, not only on those that the training dictionary confirms.
    """

    def __init__(
        self,
        pair: LanguagePair,
        anchors: Anchors,
        protocol: str,
        methods: Iterable[str] = METHODS,
        all_anchors: bool = False,
    ) -> None:
        self.pair = pair
        self.anchors = anchors
        self.protocol = protocol
        self.methods = list(methods)
        self._dictionary = None if all_anchors else pair.train

    @cached_property
    def held_out(self) -> dict[str, frozenset[str]]:
        """The training words that are held out, with their translations."""
        source_rules = self.anchors.word_rules("source")
        target_rules = self.anchors.word_rules("target")
        train = keyed_dictionary(self.pair.train, source_rules, target_rules)
        test = set(source_rules.keys(self.pair.test))
        rarest_first = reversed(self.anchors.words.table["word"].tolist())
        words = [word for word in rarest_first if word in train and word not in test]
        count = math.ceil(HELD_OUT_SHARE * len(words))
        return {word: train[word] for word in words[:count]}

    def _fit(self, method: str, strength: float, level: str, exclude: Iterable[str]) -> SpaceMap:
        return fit_mapping(
            self.anchors,
            dictionary=self._dictionary,
            exclude=[*self.pair.test, *exclude],
            level=level,
            iterations=self.pair.settings.iterations,
            method=method,
            strength=strength,
        )

    def _held_out_p1(self, mapping: SpaceMap, link_weight: float = 0) -> float:
        result = evaluate(
            mapping,
            self.held_out,
            protocol=self.protocol,
            k=self.pair.settings.csls_k,
            link_weight=link_weight,
        )
        return result.p1

    @cached_property
    def scores(self) -> pd.Series:
        """P@1 on the held-out words, at the word level, by method and strength."""
        scores = {}
        for method in self.methods:
            for strength in STRENGTHS.get(method, [checked_strength(method, None)]):
                mapping = self._fit(method, strength, "word", exclude=self.held_out)
                scores[method, strength] = self._held_out_p1(mapping)
        return pd.Series(scores).rename_axis(["method", "strength"])

    @property
    def method(self) -> str:
        """The best method."""
        method, _ = self.scores.idxmax()
        return method

    def strength(self, method: str) -> float:
        """Return the best strength of a method."""
        return float(self.scores.xs(method).idxmax())

    @property
    def name(self) -> str:
        """The best method, with its strength if it has one."""
        if METHODS[self.method].strength is None:
            return self.method
        return f"{self.method} ({self.strength(self.method):g})"

    @cached_property
    def link_weight(self) -> float:
        """The weight of the links that scores best with the best map."""
        strength = self.strength(self.method)
        mapping = self._fit(self.method, strength, "word", exclude=self.held_out)
        return max(LINK_WEIGHTS, key=lambda weight: self._held_out_p1(mapping, weight))

    def fit(self, method: str, level: str = "word") -> SpaceMap:
        """Fit a method at its best strength, with the held-out words put back."""
        return self._fit(method, self.strength(method), level, exclude=())
