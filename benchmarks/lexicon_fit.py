"""Fit the weights of a lexicon's confidence, and store them in the package.

It reads MUSE's training dictionaries of German and French, and no test dictionary. Dutch, Arabic
and Spanish play no part, so they show how well the confidence carries over.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from lexicon_data import corpus_of, dictionary_of
from sklearn.linear_model import LogisticRegression

import isolingua as il
from isolingua.alignment.model import EncoderOptions
from isolingua.lexicon import confidence
from isolingua.lexicon.building import linked_text
from isolingua.lexicon.evidence import LinkedText

FITTED_ON = ("de", "fr")
STORED = Path(confidence.__file__).parent / "data" / "confidence.json"
KEEP = 3
# The neural weights come from a sample of words, since their sentences must be encoded.
NEURAL_WORDS = 1000


def labelled(candidates: pd.DataFrame, train: il.Dictionary) -> pd.DataFrame:
    """The features, `right`, and a `weight` that favours the candidates that can come first."""
    table = confidence.features(candidates)
    pairs = zip(candidates["word_key"], candidates["translation_key"], strict=True)
    table["right"] = [translation in train.get(word, ()) for word, translation in pairs]
    lead = table.filter(["lead", "neural lead"]).max(axis=1)
    table["weight"] = 0.02 + lead**3
    is_one_word = candidates[["word_length", "translation_length"]].eq(1).all(axis=1)
    return table[is_one_word & candidates["word_key"].isin(train)]  # MUSE lists no phrases


def fit(tables: list[pd.DataFrame]) -> dict[str, float]:
    table = pd.concat(tables)
    x = table.drop(columns=["right", "weight"])
    model = LogisticRegression(C=3, fit_intercept=False, solver="newton-cholesky")
    model.fit(x, table["right"], sample_weight=table["weight"])
    return dict(zip(x.columns, model.coef_[0].round(3).tolist(), strict=True))


def counted(text: LinkedText, train: il.Dictionary) -> pd.DataFrame:
    matches = text.matches(text.spans(list(train)))
    return labelled(text.candidates(matches, KEEP), train)


def checked(text: LinkedText, train: il.Dictionary, weights: dict[str, float]) -> pd.DataFrame:
    words = np.random.default_rng(0).permutation(sorted(train))[:NEURAL_WORDS]
    spans = text.spans(words.tolist())
    matches = text.matches(spans)
    candidates = text.candidates(matches, KEEP)
    candidates["confidence"] = confidence.confidence(candidates, weights)
    _, candidates = text.checked(matches, text.doubtful_uses(spans, candidates), KEEP)
    return labelled(candidates, train)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-neural", action="store_true", help="keep the stored neural weights")
    arguments = parser.parse_args()
    weights = json.loads(STORED.read_text(encoding="utf-8"))

    texts = []
    soft = []
    hard = []
    for language in FITTED_ON:
        corpus = corpus_of(language)
        train = dictionary_of(language, "train")
        text = linked_text(corpus, ("en", language), "hmm", None, EncoderOptions())
        texts.append((text, train))
        soft.append(counted(text, train))
        # Other aligners' links have no scores, and are intersected or not.
        for symmetrize in ("intersect", "grow-diag-final-and"):
            links = il.align(corpus, symmetrize, tokenizer="icu", languages=("en", language))
            hard.append(counted(replace(text, links=replace(links, scores=None)), train))
    weights["hmm"] = fit(soft)
    weights["links"] = fit(hard)
    if not arguments.no_neural:
        weights["neural"] = fit([checked(text, train, weights["hmm"]) for text, train in texts])
    STORED.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    print(pd.DataFrame(weights).to_string())


if __name__ == "__main__":
    main()
