"""Score a lexicon's first choices against a dictionary, with every test word counted."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy as np
import pandas as pd

from isolingua.arguments import require_at_least, type_checked

# The values of `min_confidence` that `by_confidence` reports. They are denser where users cut.
_CONFIDENCE_LEVELS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def _percent(part: float, whole: float) -> float:
    """Return the part as a percentage of the whole, or NaN if the whole is 0."""
    return 100 * part / whole if whole else float("nan")


@dataclass(frozen=True, eq=False, repr=False)
class LexiconScore:
    """A lexicon's score against a test dictionary, from `Lexicon.evaluate`.

    Attributes:
        answers: A row for each test word, most confident first: `word`, `translation`,
            `confidence` and `right`. A word with no entry has no translation, and is not right.

    Example:
        >>> lexicon = il.build_lexicon(il.load_corpus(["sample"], "en", "de"))
        >>> test = {"house": "Haus", "water": "Nass", "zebra": "Zebra", "yak": "Yak"}
        >>> score = lexicon.evaluate(test)
        >>> score.right, score.accuracy, score.coverage, score.precision
        (1, 25.0, 50.0, 50.0)
        >>> score.curve()["coverage"].tolist()
        [25.0, 50.0]
        >>> score.by_confidence()["answered"].tolist()[0]
        2
        >>> score.reliability(bins=1)["right"].tolist()
        [0.5]
    """

    answers: pd.DataFrame

    @property
    def words(self) -> int:
        """Count the test words."""
        return len(self.answers)

    @property
    def answered(self) -> int:
        """Count the test words that have an entry."""
        return int(self.answers["translation"].notna().sum())

    @property
    def right(self) -> int:
        """Count the test words whose first choice is in the dictionary."""
        return int(self.answers["right"].sum())

    @property
    def accuracy(self) -> float:
        """Return the percentage of all the test words that are right."""
        return _percent(self.right, self.words)

    @property
    def coverage(self) -> float:
        """Return the percentage of the test words that have an entry."""
        return _percent(self.answered, self.words)

    @property
    def precision(self) -> float:
        """Return the percentage of the answered words that are right."""
        return _percent(self.right, self.answered)

    def curve(self) -> pd.DataFrame:
        """Trace precision against coverage, adding answers from the most confident down.

        Returns:
            A row for each answer: its `confidence`, from 0 to 1; the number `answered` so far; and
            their `coverage` and `precision`, in percent.
        """
        answers = self.answers[: self.answered]
        kept = np.arange(len(answers)) + 1
        curve = answers[["confidence"]].assign(answered=kept)
        curve["coverage"] = 100 * kept / self.words
        curve["precision"] = 100 * answers["right"].cumsum() / kept
        return curve

    def by_confidence(self) -> pd.DataFrame:
        """Score the answers that pass each of several confidence thresholds.

        Returns:
            A row for each `min_confidence`: the numbers `answered` and `right`, and `coverage` and
            `precision` in percent.
        """
        rows = []
        for level in _CONFIDENCE_LEVELS:
            right = self.answers["right"][self.answers["confidence"] >= level]
            coverage = _percent(len(right), self.words)
            precision = _percent(right.sum(), len(right))
            rows.append((level, len(right), right.sum(), coverage, precision))
        columns = ["min_confidence", "answered", "right", "coverage", "precision"]
        return pd.DataFrame(rows, columns=columns).set_index("min_confidence")

    @type_checked
    def reliability(self, bins: int = 8) -> pd.DataFrame:
        """Measure the calibration of the confidence, for a reliability diagram.

        Args:
            bins: The number of groups of equal size into which the answers are sorted.

        Returns:
            A row for each group, the least confident first: its mean `confidence` and the share
            that is `right`, both from 0 to 1, and its number of `words`.
        """
        require_at_least("bins", bins, 1)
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


def score_first_choices(choices: pd.DataFrame, test: Mapping[str, Set[str]]) -> LexiconScore:
    """Score one translation a word against a dictionary with the same lookup keys."""
    answers = pd.DataFrame({"word": sorted(test)})
    answers = answers.merge(choices[["word", "translation", "confidence"]], how="left", on="word")
    pairs = zip(answers["word"], answers["translation"], strict=True)
    answers["right"] = [translation in test[word] for word, translation in pairs]
    answers = answers.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)
    return LexiconScore(answers)
