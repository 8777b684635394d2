"""The gap between two languages, and the size of test that it takes to find one."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from isolingua.arguments import type_checked
from isolingua.errors import InputError, warn
from isolingua.lm.variance_components import combined_margin

LARGEST_TEST = 10**15  # sentences or translators; the search for a size stops here


@dataclass(frozen=True)
class LanguageGap:
    """What `language_gap` found. Its methods plan a further test with the same model and metric.

    In a plan, `translators` people share the work equally, and each sentence is translated by
    `references` of them: by default, by all. A test *resolves* a gap if its 95% interval excludes
    zero with the probability `power`. Plans take the three standard deviations as found here. So a
    test with fewer translators than this one should take `margin` for its interval: `language_gap`
    on that test alone would know less, and give a wider one.

    Attributes:
        gap: The translations' mean score less the reference's. Each translator counts equally.
        low, high: Its 95% interval, over other sentences and other translators.
        sentences, translators: The rows and the columns that were used.
        sentence_sd: The standard deviation of a sentence's own gap, which all translators share.
        translator_sd: That of a translator's style, which runs through all their sentences.
        translator_sd_range: Its approximate 95% interval. Few translators make it very wide.
        wording_sd: That of the rest: one translator's choices in one sentence. It is NaN, and
            counted in `sentence_sd`, if no two translators share two sentences.
    """

    gap: float
    low: float
    high: float
    sentences: int
    translators: int
    sentence_sd: float
    translator_sd: float
    translator_sd_range: tuple[float, float]
    wording_sd: float

    @property
    def resolved(self) -> bool:
        """Whether the interval excludes zero."""
        return not self.low <= 0 <= self.high

    @type_checked
    def margin(self, sentences: float, translators: int, *, references: int | None = None) -> float:
        """Half the width of the 95% interval for a test of this size, even with one translator."""
        return self.smallest_gap(sentences, translators, references=references, power=0.5)

    @type_checked
    def smallest_gap(
        self,
        sentences: float,
        translators: int,
        *,
        references: int | None = None,
        power: float = 0.8,
    ) -> float:
        """The smallest gap that a test of this size resolves. `sentences` may be `math.inf`."""
        self._check_plan(sentences, translators, references, power)
        return self._smallest_gap(sentences, translators, references, power)

    @type_checked
    def sentences_needed(
        self, gap: float, translators: int, *, references: int | None = None, power: float = 0.8
    ) -> float:
        """The fewest sentences that resolve this gap; `math.inf` if no number of them does."""
        self._check_plan(math.inf, translators, references, power)
        return _fewest(
            gap, 1, lambda sentences: self._smallest_gap(sentences, translators, references, power)
        )

    @type_checked
    def translators_needed(
        self, gap: float, sentences: float, *, references: int | None = None, power: float = 0.8
    ) -> float:
        """The fewest translators that resolve this gap; `math.inf` if no number of them does."""
        self._check_plan(sentences, LARGEST_TEST, references, power)
        return _fewest(
            gap,
            references or 1,
            lambda translators: self._smallest_gap(sentences, translators, references, power),
        )

    def _check_plan(
        self, sentences: float, translators: int, references: int | None, power: float
    ) -> None:
        for name, count in {"sentences": sentences, "translators": translators}.items():
            if not count >= 1:
                raise InputError(f"{name} must be 1 or more, not {count}")
        if references is not None and not 1 <= references <= translators:
            raise InputError(
                f"references must be from 1 to the number of translators, not {references}"
            )
        if not 0.5 <= power < 1:
            raise InputError(f"power must be at least 0.5 and below 1, not {power}")
        if self.translator_sd == 0 and self.translator_sd_range[1] > 0:
            warn(
                f"these {self.translators} translators differ by no more than chance, so the plan "
                "allows for no style at all and may be too hopeful: translator_sd could be as "
                f"large as {self.translator_sd_range[1]:.2g}"
            )

    def _smallest_gap(
        self, sentences: float, translators: int, references: int | None, power: float
    ) -> float:
        translations = sentences * (references or translators)
        at_work = min(translators, translations)
        sentence_part = self.sentence_sd**2 / sentences
        translator_part = self.translator_sd**2 / at_work
        if not math.isnan(self.wording_sd):
            translator_part += self.wording_sd**2 / translations
        # A variance is known as well as the larger of the two tests knows it.
        sentence_freedom = min(max(sentences, self.sentences), LARGEST_TEST) - 1
        translator_freedom = max(at_work, self.translators) - 1
        return combined_margin(
            sentence_part, sentence_freedom, translator_part, translator_freedom, power
        )


def _fewest(gap: float, least: int, smallest_gap: Callable[[int], float]) -> float:
    """The first size, from `least` on, at which the falling `smallest_gap` is within the gap."""
    if not math.isfinite(gap):
        raise InputError(f"gap must be a finite number, not {gap}")
    sizes = range(least, LARGEST_TEST)
    place = bisect_left(sizes, True, key=lambda size: smallest_gap(size) <= abs(gap))
    return sizes[place] if gap and place < len(sizes) else math.inf
