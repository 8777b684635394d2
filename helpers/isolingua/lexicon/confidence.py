"""The confidence of a candidate: a logistic regression on its evidence.

Each feature is a share or levels off, so none grows with the corpus. The weights are fitted on
training dictionaries by benchmarks/lexicon_fit.py, with a set for each source of links.
"""

import json
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd
from scipy.special import expit

PRIOR = 0.5  # occurrences that are added to a count before it divides
LEAST_CHECKED = 0.1  # a neural link weaker than this has little say in the mean similarity
FLOOR = 0.02  # of a share whose logarithm is taken


def features(candidates: pd.DataFrame) -> pd.DataFrame:
    mass = candidates["mass"]
    word_count = candidates["word_count"]
    translation_count = candidates["translation_count"]
    family = [candidates["word"], candidates["translation_base"]]
    word_is_base = candidates["word_key"] == candidates["word_base"]
    translation_is_base = candidates["translation_key"] == candidates["translation_base"]
    word_is_content = candidates["word_is_content"] > 0.5
    translation_is_content = candidates["translation_is_content"] > 0.5
    columns = {
        "constant": 1,
        "support": mass / (mass + 1),
        "share of the word": np.log(FLOOR + mass / (word_count + PRIOR)),
        "share of the translation": np.log(FLOOR + mass / (translation_count + PRIOR)),
        "share with inflections": mass.groupby(family).transform("sum") / (word_count + PRIOR),
        "lead": mass / (candidates["word_best"] + FLOOR),
        "exclusive": candidates["exclusive"] / (mass + FLOOR),
        "spelling": candidates["spelling"],
        "rare word": 1 / word_count,
        "rare translation": 1 / translation_count,
        "both inflected or neither": word_is_base == translation_is_base,
        "translation is a base form": translation_is_base,
        "function word": ~word_is_content,
        "content to function word": word_is_content & ~translation_is_content,
    }
    if "checks" in candidates:
        checked = candidates["checked"]
        checks = candidates["checks"]
        by_word = checked.groupby(candidates["word"])
        columns["neural share"] = checked / (checks + PRIOR)
        columns["neural support"] = checked / (checked + PRIOR)
        columns["neural lead"] = checked / (by_word.transform("max") + FLOOR)
        columns["neural inflections"] = checked.groupby(family).transform("sum") / (checks + PRIOR)
        similarity = candidates["similarity"]
        greatest = similarity.groupby(candidates["word"]).transform("max").clip(lower=0)
        columns["similarity"] = similarity / (checked + LEAST_CHECKED)
        columns["similarity share"] = similarity / (checks + PRIOR)
        columns["similarity lead"] = similarity / (greatest + FLOOR)
    return pd.DataFrame(columns, index=candidates.index).astype(float)


@cache
def stored_weights() -> dict[str, dict[str, float]]:
    path = files("isolingua.lexicon") / "data" / "confidence.json"
    return json.loads(path.read_text(encoding="utf-8"))


def confidence(candidates: pd.DataFrame, weights: dict[str, float]) -> np.ndarray:
    table = features(candidates)
    return expit(table[list(weights)].to_numpy() @ np.array(list(weights.values())))
