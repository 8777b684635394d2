"""The paraphrases, the models trained for them, and their scores, which two chapters share."""

from functools import cached_property
from typing import Any

import pandas as pd

from isolingua.chapters.settings import Language, Settings
from isolingua.datasets.corpora import load_corpus, without
from isolingua.datasets.multiparallel import load_paraphrases
from isolingua.lm.scoring import score
from isolingua.lm.training import TrainedModel, train
from isolingua.text.corpus import Corpus


class ParaphraseStudy:
    """`texts` has the English sentences first, and then a column for each German version."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.corpora = (
            settings.paraphrase_corpora or settings.languages.get("de", Language()).corpora
        )
        self.texts = load_paraphrases(settings.paraphrases)[: settings.paraphrase_rows]
        self.options: dict[str, Any] = settings.model_dump(include={"start_token", "device"})

    @cached_property
    def corpus(self) -> Corpus:
        """The training pairs, none of which holds a sentence of the test."""
        test = load_paraphrases(self.settings.paraphrases).to_numpy().flat
        return without(load_corpus(self.corpora, "en", "de"), test, "in the test")

    @cached_property
    def models(self) -> dict[str, dict[str, TrainedModel]]:
        """For `monolingual` and `multilingual`, the model that scores each language."""
        settings, sides = self.settings, {"en": self.corpus.source, "de": self.corpus.target}
        recipe = settings.recipe.model_copy(update={"epochs": settings.paraphrase_epochs})
        joint = recipe.model_copy(update={"vocabulary": settings.joint_vocabulary})
        where = settings.seed, settings.device
        return {
            "monolingual": {code: train(text, recipe, *where) for code, text in sides.items()},
            "multilingual": dict.fromkeys(
                sides, train([*sides["en"], *sides["de"]], joint, *where)
            ),
        }

    def scores(self, kind: str) -> pd.DataFrame:
        """Indexed by metric, a table shaped like `texts`. `kind` may also be `pretrained`."""

        def model(column: str) -> Any:
            if kind == "pretrained":
                return self.settings.model
            return self.models[kind]["en" if column == "en" else "de"].final

        scored = {name: score(self.texts[name], model(name), **self.options) for name in self.texts}
        return pd.concat(scored, axis=1).swaplevel(axis=1)
