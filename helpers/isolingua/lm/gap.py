"""The gap between two languages, with a power analysis for planning a further test."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from isolingua.arguments import require_at_least, type_checked
from isolingua.errors import InputError, warn
from isolingua.methods.variance_components import detectable_gap, interval_margin

# The search for a number of sentences or translators stops here, far beyond any real test.
LARGEST_TEST = 10**12


@dataclass(frozen=True)
class LanguageGap:
    """The result of `language_gap`. Its methods plan another test with the same model and metric.

    In a plan, `translators` people share the work equally, and each sentence is translated by
    `references` of them: by default, by all. A test *resolves* a gap if `language_gap`, on that
    test alone, excludes zero with the probability `power`. So one translator resolves nothing.
    Plans take the three standard deviations as found here.

    The gap, its interval and the standard deviations have the unit of the scores.

    Attributes:
        gap: The translations' mean score less the reference's. Each translator counts equally.
        low, high: Its 95% interval, over other sentences and other translators.
        sentences, translators: The numbers of rows and columns that were used.
        sentence_sd: The standard deviation of a sentence's own gap, which all translators share.
        translator_sd: That of a translator's style, which runs through all their sentences.
        translator_sd_range: Its approximate 95% interval. Few translators make it very wide.
        wording_sd: That of the rest: one translator's choices in one sentence. It is NaN, and
            counted in `sentence_sd`, if no two translators share two sentences.

    Example:
        >>> random = np.random.default_rng(0)
        >>> styles = [-0.2, 0.0, 0.1, 0.1]
        >>> found = il.language_gap(np.zeros(200), random.normal(0.3, 1, (200, 4)) + styles)
        >>> round(found.margin(200, 4), 2), round(found.smallest_gap(200, 4), 2)
        (0.23, 0.31)
        >>> found.sentences_needed(0.2, translators=10), found.translators_needed(0.2, 200)
        (50, 7)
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
        """Predict the margin of error that `language_gap` gives a test of this size.

        A test by one translator has no interval of its own. Its margin borrows this test's spread.

        Args:
            sentences: The sentences in the test, which may be `math.inf`.
            translators: The people who translate them.
            references: The translators who translate each sentence; by default, all of them.

        Returns:
            Half the width of its 95% interval, in the unit of the scores.
        """
        self._check_plan(sentences, translators, references, power=0.5)
        sentence_part, sentence_freedom, translator_part, translator_freedom = self._parts(
            sentences, translators, references
        )
        translator_freedom = translator_freedom or self.translators - 1
        return interval_margin(sentence_part, sentence_freedom, translator_part, translator_freedom)

    @type_checked
    def smallest_gap(
        self,
        sentences: float,
        translators: int,
        *,
        references: int | None = None,
        power: float = 0.8,
    ) -> float:
        """Find the smallest gap that a test of this size resolves.

        Args:
            sentences: The sentences in the test, which may be `math.inf`.
            translators: The people who translate them.
            references: The translators who translate each sentence; by default, all of them.
            power: The chance that the test resolves the gap, from 0.5 to below 1.

        Returns:
            The gap, in the unit of the scores; `math.inf` for one translator.
        """
        self._check_plan(sentences, translators, references, power)
        return self._smallest_gap(sentences, translators, references, power)

    @type_checked
    def sentences_needed(
        self, gap: float, translators: int, *, references: int | None = None, power: float = 0.8
    ) -> float:
        """Find the fewest sentences that resolve a gap.

        Args:
            gap: The true gap, in the unit of the scores.
            translators: The people who translate the test.
            references: The translators who translate each sentence; by default, all of them.
            power: The chance that the test resolves the gap, from 0.5 to below 1.

        Returns:
            The number of sentences, or `math.inf` if no number is enough.
        """
        self._check_plan(math.inf, translators, references, power)
        return _smallest_size(
            gap,
            range(2, LARGEST_TEST),
            lambda sentences: self._smallest_gap(sentences, translators, references, power),
        )

    @type_checked
    def translators_needed(
        self, gap: float, sentences: float, *, references: int | None = None, power: float = 0.8
    ) -> float:
        """Find the fewest translators that resolve a gap.

        Args:
            gap: The true gap, in the unit of the scores.
            sentences: The sentences in the test, which may be `math.inf`.
            references: The translators who translate each sentence; by default, all of them.
            power: The chance that the test resolves the gap, from 0.5 to below 1.

        Returns:
            The number of translators, or `math.inf` if no number is enough.
        """
        self._check_plan(sentences, LARGEST_TEST, references, power)
        most = min(sentences * references / 2, LARGEST_TEST) if references else LARGEST_TEST
        return _smallest_size(
            gap,
            range(references or 1, int(most) + 1),
            lambda translators: self._smallest_gap(sentences, translators, references, power),
        )

    def _check_plan(
        self, sentences: float, translators: int, references: int | None, power: float
    ) -> None:
        """Refuse an impossible plan, and warn if this test saw too little of style to plan by."""
        require_at_least("sentences", min(sentences, LARGEST_TEST), 1)
        require_at_least("translators", translators, 1)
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

    def _parts(
        self, sentences: float, translators: int, references: int | None
    ) -> tuple[float, float, float, float]:
        """Split a test's variance as `language_gap` would, each part with its degrees of freedom.

        The first is the error that the translators have in common, from the sentences they share.
        """
        each = references or translators
        active = min(translators, sentences * each)
        sentence_variance = self.sentence_sd**2 / sentences
        common_share = active * (each - 1) / (each * (active - 1)) if active > 1 else 1
        wording_sd = 0 if math.isnan(self.wording_sd) else self.wording_sd
        translator_part = self.translator_sd**2 / active + wording_sd**2 / (sentences * each)
        translator_part += (1 - common_share) * sentence_variance
        sentence_freedom = max(min(sentences, LARGEST_TEST) - 1, 1)
        return common_share * sentence_variance, sentence_freedom, translator_part, active - 1

    def _smallest_gap(
        self, sentences: float, translators: int, references: int | None, power: float
    ) -> float:
        """Find the gap that a test resolves, if `language_gap` would accept that test at all."""
        sentences_each = sentences * (references or translators) / translators
        if translators < 2 or sentences_each < 2:
            return math.inf
        return detectable_gap(*self._parts(sentences, translators, references), power)


def _smallest_size(gap: float, sizes: range, smallest_gap: Callable[[int], float]) -> float:
    """Bisect for the first of the sizes that resolves the gap; `math.inf` if none."""
    if not math.isfinite(gap):
        raise InputError(f"gap must be a finite number, not {gap}")
    place = bisect_left(sizes, True, key=lambda size: smallest_gap(size) <= abs(gap))
    return sizes[place] if gap and place < len(sizes) else math.inf
