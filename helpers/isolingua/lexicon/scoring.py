"""Scoring a lexicon's first choices against a dictionary, with every test word counted."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.errors import InputError

_LEVELS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def _percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else float("nan")


@dataclass(frozen=True, eq=False, repr=False)
class LexiconScore:
    """What `Lexicon.evaluate` returns. Shares are in percent.

    Attributes:
        answers: A row for each test word, most confident first: `word`, `translation`,
            `confidence` and `right`. A word with no entry has no translation, and is not right.
    """

    answers: pd.DataFrame

    @property
    def words(self) -> int:
        """The number of test words."""
        return len(self.answers)

    @property
    def answered(self) -> int:
        """The number of test words that have an entry."""
        return int(self.answers["translation"].notna().sum())

    @property
    def right(self) -> int:
        """The number of test words whose first choice is in the dictionary."""
        return int(self.answers["right"].sum())

    @property
    def accuracy(self) -> float:
        """The share of all the test words that are right."""
        return _percent(self.right, self.words)

    @property
    def coverage(self) -> float:
        """The share of the test words that have an entry."""
        return _percent(self.answered, self.words)

    @property
    def precision(self) -> float:
        """The share of the answers that are right."""
        return _percent(self.right, self.answered)

    def curve(self) -> pd.DataFrame:
        """Precision against coverage, as answers are added from the most confident down."""
        answers = self.answers[: self.answered]
        kept = np.arange(len(answers)) + 1
        curve = answers[["confidence"]].assign(answered=kept)
        curve["coverage"] = 100 * kept / self.words
        curve["precision"] = 100 * answers["right"].cumsum() / kept
        return curve

    def by_confidence(self) -> pd.DataFrame:
        """The score that is left at some values of `min_confidence`."""
        rows = []
        for level in _LEVELS:
            right = self.answers["right"][self.answers["confidence"] >= level]
            coverage = _percent(len(right), self.words)
            rows.append(
                (level, len(right), right.sum(), coverage, _percent(right.sum(), len(right)))
            )
        columns = ["min_confidence", "answered", "right", "coverage", "precision"]
        return pd.DataFrame(rows, columns=columns).set_index("min_confidence")

    @type_checked
    def reliability(self, bins: int = 8) -> pd.DataFrame:
        """The mean confidence and the share that is right, both from 0 to 1, in equal groups."""
        if bins < 1:
            raise InputError(f"bins must be at least 1, not {bins}")
        answers = self.answers[: self.answered][::-1]
        groups = np.arange(len(answers)) * bins // max(len(answers), 1)
        table = answers.groupby(groups).agg(
            confidence=("confidence", "mean"), right=("right", "mean"), words=("right", "size")
        )
        return table.reset_index(drop=True)

    def __repr__(self) -> str:
        return (
            f"LexiconScore({self.right:,} of {self.words:,} words right ({self.accuracy:.1f}%); "
            f"coverage {self.coverage:.1f}%; precision {self.precision:.1f}%)"
        )


def score_choices(choices: pd.DataFrame, test: Mapping[str, Set[str]]) -> LexiconScore:
    """`choices` has one row a word, and its keys are like those of `test`."""
    answers = pd.DataFrame({"word": sorted(test)})
    answers = answers.merge(choices[["word", "translation", "confidence"]], how="left", on="word")
    pairs = zip(answers["word"], answers["translation"], strict=True)
    answers["right"] = [translation in test[word] for word, translation in pairs]
    answers = answers.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)
    return LexiconScore(answers)
