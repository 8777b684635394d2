"""Tests with many translations of each sentence: their models, their scores, and resampling."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from isolingua.chapters.paraphrase_study import MODEL_KINDS
from isolingua.chapters.settings import Settings
from isolingua.chapters.text_languages import translation_language
from isolingua.checked import require
from isolingua.datasets.multiparallel import load_multiparallel
from isolingua.datasets.references import load_references
from isolingua.errors import InputError
from isolingua.io.text import read_aligned
from isolingua.lm.checkpoints import TrainedModel
from isolingua.lm.scoring import score
from isolingua.lm.training import train_language_model
from isolingua.methods.intervals import wilson_interval
from isolingua.methods.variance_components import UPPER_QUANTILE, estimate_components

TEAM_SIZE = 5  # the most translators that a resampled test has


def _read_own_test(settings: Settings) -> pd.DataFrame:
    """Read the user's English file and its translations, a column each."""
    if list(settings.files or {}) != ["en"] or not settings.paraphrase_files:
        raise InputError(
            'your own test needs its English alone in files, as {"en": "test.en"}, '
            "and two or more translations of it in paraphrase_files"
        )
    paths = [*(settings.files or {}).values(), *settings.paraphrase_files]
    names = ["en", *(Path(path).name for path in settings.paraphrase_files)]
    if len(set(names)) < len(names):
        names = ["en", *(f"file {number}" for number in range(1, len(paths)))]
    columns = read_aligned(paths, settings.single_encoding())
    return pd.DataFrame(dict(zip(names, columns, strict=True)))


def _duplicate_key(text: str) -> str:
    """Keep only letters and digits, case-folded, so that near-copies of a sentence match."""
    return "".join(filter(str.isalnum, text.casefold()))


class ReferenceStudy:
    """English sentences with their translations, scored by three kinds of model.

    Attributes:
        tests: For each language, a table with the English first and then a column a translation.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        languages = settings.translated_languages
        if "en" in languages:
            raise InputError("translated_languages are compared with English, so cannot hold en")
        if settings.files or settings.paraphrase_files:
            test = _read_own_test(settings)
            self.tests = {translation_language(settings): test}
        else:
            self.tests = {code: load_references(settings.references, code) for code in languages}

    @cached_property
    def training_text(self) -> pd.DataFrame:
        """The rows that English and all the languages share, less any with a test sentence."""
        shared = load_multiparallel(self.settings.shared_text, ["en", *self.tests])
        banned = {
            _duplicate_key(text) for test in self.tests.values() for text in test.to_numpy().flat
        }
        in_a_test = shared.map(_duplicate_key).isin(banned - {""}).any(axis=1)
        if in_a_test.all():
            raise InputError("shared_text has no row in all the languages that is not in the test")
        return shared[~in_a_test]

    def _train(self, languages: Sequence[str], vocabulary: int) -> TrainedModel:
        settings = self.settings
        texts = [text for language in languages for text in self.training_text[language]]
        recipe = settings.recipe.changed(vocabulary=vocabulary)
        return train_language_model(texts, recipe, settings.seed, settings.device)

    def _model(self, kind: str, language: str) -> str | Path:
        if kind == "monolingual":
            return self._train([language], self.settings.recipe.vocabulary).final
        if kind == "multilingual":
            return self._train(list(self.training_text), self.settings.joint_vocabulary).final
        return self.settings.model

    def _score_distinct(self, texts: pd.DataFrame, model: str | Path) -> dict[str, pd.DataFrame]:
        """Score each column. A repeated text is scored once, so that its copies tie exactly."""
        known = pd.DataFrame()
        for column in texts:
            new = [text for text in texts[column].unique() if text not in known.index]
            if new:
                scores = score(
                    pd.Series(new, index=new),
                    model,
                    start_token=self.settings.start_token,
                    device=self.settings.device,
                )
                known = pd.concat([known, scores])
        return {column: known.loc[texts[column]].set_axis(texts.index) for column in texts}

    def scores(self, kind: str, language: str) -> pd.DataFrame:
        """Score a language's test. Indexing the result by a metric gives a table like the test.

        `kind` is `monolingual`, `multilingual` or `pretrained`. The last scores only the first
        `pretrained_rows` rows.
        """
        require("kind of model", kind, MODEL_KINDS)
        require("language", language, self.tests)
        test = self.tests[language]
        if kind == "pretrained":
            test = test[: self.settings.pretrained_rows]
        english = self._score_distinct(test[["en"]], self._model(kind, "en"))
        translations = self._score_distinct(test.drop(columns="en"), self._model(kind, language))
        return pd.concat(english | translations, axis=1).swaplevel(axis=1)


def _population(gaps: np.ndarray) -> np.ndarray:
    """Rescale the column means so that their variance is the estimated translator variance.

    The raw means also hold sentence-level noise, which resampling would count as translator
    variance.
    """
    offsets = gaps.mean(axis=0) - gaps.mean()
    if not offsets.any():
        return gaps
    styles = offsets * np.sqrt(estimate_components(gaps).translator) / offsets.std()
    return gaps - offsets + styles


def _sentence_interval(gaps: np.ndarray) -> tuple[float, float]:
    """Return the mean and margin of a paired t interval, which ignores translator variance."""
    means = gaps.mean(axis=1)
    error = means.std(ddof=1) / np.sqrt(len(means))
    return means.mean(), stdtrit(len(means) - 1, UPPER_QUANTILE) * error


def _translator_interval(gaps: np.ndarray) -> tuple[float, float]:
    """Return the mean and margin of an interval over both sentences and translators."""
    analysis = estimate_components(gaps)
    return analysis.gap, analysis.margin


def _all_intervals(gaps: np.ndarray) -> dict[str, tuple[float, float]]:
    """Return the mean and margin of the gap under each of the five designs."""
    own_share = np.arange(len(gaps))[:, None] % TEAM_SIZE == np.arange(TEAM_SIZE)
    return {
        "naive, 1 translator": _sentence_interval(gaps[:, :1]),
        f"naive, {TEAM_SIZE} translators": _sentence_interval(gaps),
        "2 translators": _translator_interval(gaps[:, :2]),
        f"{TEAM_SIZE} translators": _translator_interval(gaps),
        f"{TEAM_SIZE} sharing": _translator_interval(np.where(own_share, gaps, np.nan)),
    }


def interval_coverage(
    reference: pd.Series,
    translations: pd.DataFrame,
    sentences: int,
    draws: int = 1000,
    seed: int = 0,
) -> pd.DataFrame:
    """Simulate how often five 95% intervals cover the true gap, by resampling these scores.

    The complete rows stand for all sentences and the columns for all translators, so the true gap
    is known. Each test draws both with replacement. The naive intervals vary only the sentences;
    the others are `language_gap`'s. When translators are `sharing`, a sentence gets one of them.

    Returns:
        A row an `interval`: its `coverage` in percent, from `low` to `high` given the number of
        draws, and its median `margin`.
    """
    gaps = translations.sub(reference, axis=0).dropna().to_numpy()
    if min(gaps.shape) < 2:
        raise InputError("resampling needs two translators who share two sentences or more")
    if sentences <= TEAM_SIZE or draws < 1:
        raise InputError(f"resampling needs more than {TEAM_SIZE} sentences, and a draw")
    population = _population(gaps)
    true_gap = population.mean()
    random = np.random.default_rng(seed)
    found: dict[str, list[tuple[float, float]]] = {}
    for _ in range(draws):
        rows = random.integers(population.shape[0], size=sentences)
        columns = random.integers(population.shape[1], size=TEAM_SIZE)
        for name, interval in _all_intervals(population[:, columns][rows]).items():
            found.setdefault(name, []).append(interval)

    summaries = []
    for name, intervals in found.items():
        centres, margins = np.transpose(intervals)
        covered = int((abs(centres - true_gap) <= margins).sum())
        low, high = wilson_interval(covered, draws)
        summaries.append(
            {
                "interval": name,
                "sentences": sentences,
                "coverage": 100 * covered / draws,
                "low": 100 * low,
                "high": 100 * high,
                "margin": np.median(margins),
            }
        )
    return pd.DataFrame(summaries)
