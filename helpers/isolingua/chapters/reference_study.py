"""Tests with many translations of each sentence: their models, their scores, and resampling."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from isolingua.chapters.paraphrase_study import KINDS
from isolingua.chapters.settings import Settings
from isolingua.checked import require
from isolingua.datasets.multiparallel import load_multiparallel
from isolingua.datasets.references import load_references
from isolingua.errors import InputError
from isolingua.io.text import read_aligned
from isolingua.lm.checkpoints import TrainedModel
from isolingua.lm.scoring import score
from isolingua.lm.training import train_language_model
from isolingua.lm.variance_components import UPPER, analyse
from isolingua.methods.intervals import wilson_interval

TEAM = 5  # the most translators that a resampled test has


def _own_test(settings: Settings) -> pd.DataFrame:
    if list(settings.files or {}) != ["en"] or not settings.paraphrase_files:
        raise InputError(
            'your own test needs its English alone in files, as {"en": "test.en"}, '
            "and two or more translations of it in paraphrase_files"
        )
    if len(settings.translated_languages) != 1:
        raise InputError("set translated_languages to the one language of paraphrase_files")
    paths = [*(settings.files or {}).values(), *settings.paraphrase_files]
    names = ["en", *(Path(path).name for path in settings.paraphrase_files)]
    if len(set(names)) < len(names):
        names = ["en", *(f"file {number}" for number in range(1, len(paths)))]
    return pd.DataFrame(dict(zip(names, read_aligned(paths, settings.encoding), strict=True)))


def _letters(text: str) -> str:
    """What two copies of a sentence share, whatever their quotation marks, spaces and case."""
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
            self.tests = {languages[0]: _own_test(settings)}
        else:
            self.tests = {code: load_references(settings.references, code) for code in languages}

    @cached_property
    def training_text(self) -> pd.DataFrame:
        """The rows that English and all the languages share, less any with a test sentence."""
        shared = load_multiparallel(self.settings.shared_text, ["en", *self.tests])
        banned = {_letters(text) for test in self.tests.values() for text in test.to_numpy().flat}
        in_a_test = shared.map(_letters).isin(banned - {""}).any(axis=1)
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

    def _score_once(self, texts: pd.DataFrame, model: str | Path) -> dict[str, pd.DataFrame]:
        """The scores of each column. A repeated text is scored once, and so ties exactly."""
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
        """Indexed by metric, a table shaped like the language's test.

        `kind` is `monolingual`, `multilingual` or `pretrained`. The last scores only the first
        `pretrained_rows` rows.
        """
        require("kind of model", kind, KINDS)
        require("language", language, self.tests)
        test = self.tests[language]
        if kind == "pretrained":
            test = test[: self.settings.pretrained_rows]
        english = self._score_once(test[["en"]], self._model(kind, "en"))
        translations = self._score_once(test.drop(columns="en"), self._model(kind, language))
        return pd.concat(english | translations, axis=1).swaplevel(axis=1)


def _population(gaps: np.ndarray) -> np.ndarray:
    """The table, with its columns' means moved to spread exactly as the translators' styles do.

    As they stand they also hold the noise of wording, which resampling would turn into style.
    """
    offsets = gaps.mean(axis=0) - gaps.mean()
    if not offsets.any():
        return gaps
    styles = offsets * np.sqrt(analyse(gaps).translator) / offsets.std()
    return gaps - offsets + styles


def _over_sentences(gaps: np.ndarray) -> tuple[float, float]:
    """The mean and the margin of Student's paired interval, which knows of no translators."""
    means = gaps.mean(axis=1)
    error = means.std(ddof=1) / np.sqrt(len(means))
    return means.mean(), stdtrit(len(means) - 1, UPPER) * error


def _over_translators_too(gaps: np.ndarray) -> tuple[float, float]:
    analysis = analyse(gaps)
    return analysis.gap, analysis.margin


def _intervals(gaps: np.ndarray) -> dict[str, tuple[float, float]]:
    own_share = np.arange(len(gaps))[:, None] % TEAM == np.arange(TEAM)
    return {
        "naive, 1 translator": _over_sentences(gaps[:, :1]),
        f"naive, {TEAM} translators": _over_sentences(gaps),
        "2 translators": _over_translators_too(gaps[:, :2]),
        f"{TEAM} translators": _over_translators_too(gaps),
        f"{TEAM} sharing": _over_translators_too(np.where(own_share, gaps, np.nan)),
    }


def interval_coverage(
    reference: pd.Series,
    translations: pd.DataFrame,
    sentences: int,
    draws: int = 1000,
    seed: int = 0,
) -> pd.DataFrame:
    """How often five 95% intervals hold the true gap, on tests that are drawn from these scores.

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
    if sentences <= TEAM or draws < 1:
        raise InputError(f"resampling needs more than {TEAM} sentences, and a draw")
    population = _population(gaps)
    true_gap = population.mean()
    random = np.random.default_rng(seed)
    found: dict[str, list[tuple[float, float]]] = {}
    for _ in range(draws):
        rows = random.integers(population.shape[0], size=sentences)
        columns = random.integers(population.shape[1], size=TEAM)
        for name, interval in _intervals(population[:, columns][rows]).items():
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
