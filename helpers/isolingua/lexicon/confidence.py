"""Estimate the chance that a candidate is right, by logistic regression.

Each feature is a share or levels off, so none grows with the corpus. The weights are fitted on
training dictionaries by benchmarks/lexicon_fit.py, with a set for each source of links.
"""

import json
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd
from scipy.special import expit

from isolingua.lexicon.spans import split_by_word

# The weights were fitted with these three values, so a change to one needs a new fit.
# Added to a count before it divides, so that one link in one occurrence is no certainty.
SMOOTHING = 0.5
# Keeps a logarithm or a ratio finite where a score is near 0.
EPSILON = 0.02
# Pulls the mean similarity of weak neural links towards 0.
SIMILARITY_SMOOTHING = 0.1


def _neural_features(candidates: pd.DataFrame) -> dict[str, pd.Series]:
    """Compute the features that come from the neural aligner's links."""
    words = candidates["word"]
    count = candidates["neural_count"]
    similarity = candidates["similarity"]
    occurrences = candidates["neural_occurrences"] + SMOOTHING
    best_count = count.groupby(words).transform("max")
    lemma_count = count.groupby([words, candidates["translation_lemma"]]).transform("sum")
    best_similarity = similarity.groupby(words).transform("max").clip(lower=0)
    return {
        "neural share": count / occurrences,
        "neural support": count / (count + SMOOTHING),
        "neural lead": count / (best_count + EPSILON),
        "neural inflections": lemma_count / occurrences,
        "similarity": similarity / (count + SIMILARITY_SMOOTHING),
        "similarity share": similarity / occurrences,
        "similarity lead": similarity / (best_similarity + EPSILON),
    }


def compute_features(candidates: pd.DataFrame) -> dict[str, pd.Series | int]:
    """Compute the regression's features, under the names that `data/confidence.json` uses."""
    count = candidates["soft_count"]
    word_count = candidates["word_count"]
    translation_count = candidates["translation_count"]
    by_lemma = count.groupby([candidates["word"], candidates["translation_lemma"]])
    word_is_base = candidates["word_is_base"]
    translation_is_base = candidates["translation_is_base"]
    word_is_content = candidates["word_is_content"]
    columns = {
        "constant": 1,
        "support": count / (count + 1),
        "share of the word": np.log(EPSILON + count / (word_count + SMOOTHING)),
        "share of the translation": np.log(EPSILON + count / (translation_count + SMOOTHING)),
        "share with inflections": by_lemma.transform("sum") / (word_count + SMOOTHING),
        "lead": count / (candidates["best_soft_count"] + EPSILON),
        "exclusive": candidates["exclusive"] / (count + EPSILON),
        "spelling": candidates["spelling"],
        "rare word": 1 / word_count,
        "rare translation": 1 / translation_count,
        "both inflected or neither": word_is_base == translation_is_base,
        "translation is a base form": translation_is_base,
        "function word": ~word_is_content,
        "content to function word": word_is_content & ~candidates["translation_is_content"],
    }
    if "neural_occurrences" in candidates:
        columns |= _neural_features(candidates)
    return columns


@cache
def load_weights() -> dict[str, dict[str, float]]:
    """Read the fitted weights: for the HMM's soft links, for plain links, and with neural ones."""
    path = files("isolingua.lexicon") / "data" / "confidence.json"
    return json.loads(path.read_text(encoding="utf-8"))


def predict_logit(candidates: pd.DataFrame, weights: dict[str, float]) -> np.ndarray:
    """Return the log odds that each candidate is right."""
    features = compute_features(candidates)
    logits = np.zeros(len(candidates))
    for name, weight in weights.items():
        logits += weight * np.asarray(features[name], float)
    return logits


def predict_confidence(candidates: pd.DataFrame, weights: dict[str, float]) -> np.ndarray:
    """Return each candidate's confidence, from 0 to 1."""
    confidence = np.zeros(len(candidates))
    for rows in split_by_word(pd.factorize(candidates["word"])[0], np.arange(len(candidates))):
        confidence[rows] = expit(predict_logit(candidates.iloc[rows], weights))
    return confidence


def explain_best(candidates: pd.DataFrame, weights: dict[str, float]) -> pd.DataFrame:
    """Return the `value` and the `weight` of each feature, for the most confident candidate."""
    best = predict_logit(candidates, weights).argmax()
    values = pd.DataFrame(compute_features(candidates)).astype(float).iloc[best]
    return pd.DataFrame({"value": values[list(weights)], "weight": weights})
