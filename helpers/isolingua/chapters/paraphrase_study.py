"""The paraphrases, the models trained for them, and their scores, which two chapters share."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from isolingua.chapters.settings import Settings
from isolingua.checked import require
from isolingua.datasets.corpora import load_corpus
from isolingua.datasets.multiparallel import load_paraphrases
from isolingua.lm.checkpoints import TrainedModel
from isolingua.lm.scoring import score
from isolingua.lm.training import train_language_model
from isolingua.text.corpus import Corpus

MODEL_KINDS = ("monolingual", "multilingual", "pretrained")


class ParaphraseStudy:
    """English sentences and their German paraphrases, scored by three kinds of model.

    Attributes:
        texts: The English sentences first, and then a column for each German version.
        corpora: The data sets that the small models are trained on.
        options: The keywords that `score` gets.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.corpora = settings.paraphrase_corpora or settings.for_language("de").corpora
        self.texts = load_paraphrases(settings.paraphrases)[: settings.paraphrase_rows]
        self.options: dict[str, Any] = {
            "start_token": settings.start_token,
            "device": settings.device,
        }

    @cached_property
    def corpus(self) -> Corpus:
        """The training pairs, none of which holds a sentence of the test."""
        test = load_paraphrases(self.settings.paraphrases)
        corpus = load_corpus(self.corpora, "en", "de")
        return corpus.without(test.to_numpy().flat, "in the test")

    def _train(self, texts: list[str], vocabulary: int) -> TrainedModel:
        settings = self.settings
        recipe = settings.recipe.changed(epochs=settings.paraphrase_epochs, vocabulary=vocabulary)
        return train_language_model(texts, recipe, settings.seed, settings.device)

    @cached_property
    def models(self) -> dict[str, dict[str, TrainedModel]]:
        """For `monolingual` and `multilingual`, the model that scores each language."""
        english = list(self.corpus.source)
        german = list(self.corpus.target)
        vocabulary = self.settings.recipe.vocabulary
        monolingual = {
            "en": self._train(english, vocabulary),
            "de": self._train(german, vocabulary),
        }
        joint = self._train(english + german, self.settings.joint_vocabulary)
        return {"monolingual": monolingual, "multilingual": {"en": joint, "de": joint}}

    def _model(self, kind: str, column: str) -> str | Path:
        if kind == "pretrained":
            return self.settings.model
        language = "en" if column == "en" else "de"
        return self.models[kind][language].final

    def scores(self, kind: str) -> pd.DataFrame:
        """Score `texts` with one of MODEL_KINDS. Index by a metric for a table like `texts`."""
        require("kind of model", kind, MODEL_KINDS)
        tables = {}
        for column in self.texts:
            tables[column] = score(self.texts[column], self._model(kind, column), **self.options)
        return pd.concat(tables, axis=1).swaplevel(axis=1)
