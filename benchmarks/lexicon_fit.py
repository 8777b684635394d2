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
from isolingua.lexicon.building import link_corpus
from isolingua.lexicon.linked_text import LinkedText
from isolingua.lexicon.phrase_extraction import index_links

FITTED_ON = ("de", "fr")
STORED = Path(confidence.__file__).parent / "data" / "confidence.json"
# The default of `build_lexicon`.
TOP = 3
# The neural weights come from a sample of words, since their sentences must be encoded.
NEURAL_WORDS = 1000


def label_candidates(candidates: pd.DataFrame, train: il.Dictionary) -> pd.DataFrame:
    """Return the features, `right`, and a `weight` that favours likely first choices."""
    table = pd.DataFrame(confidence.compute_features(candidates)).astype(float)
    pairs = zip(candidates["word_key"], candidates["translation_key"], strict=True)
    table["right"] = [translation in train.get(word, ()) for word, translation in pairs]
    lead = table.filter(["lead", "neural lead"]).max(axis=1)
    table["weight"] = 0.02 + lead**3
    is_one_word = candidates[["word_length", "translation_length"]].eq(1).all(axis=1)
    return table[is_one_word & candidates["word_key"].isin(train)]  # MUSE lists no phrases


def fit(tables: list[pd.DataFrame]) -> dict[str, float]:
    """Fit the logistic regression, and return each feature's weight."""
    table = pd.concat(tables)
    x = table.drop(columns=["right", "weight"])
    model = LogisticRegression(C=3, fit_intercept=False, solver="newton-cholesky")
    model.fit(x, table["right"], sample_weight=table["weight"])
    return dict(zip(x.columns, model.coef_[0].round(3).tolist(), strict=True))


def link_examples(text: LinkedText, train: il.Dictionary) -> pd.DataFrame:
    """Label the candidates that the text's own links give the dictionary's words."""
    return label_candidates(text.find_candidates(text.find_spans(list(train)), TOP), train)


def neural_examples(
    text: LinkedText, train: il.Dictionary, weights: dict[str, float]
) -> pd.DataFrame:
    """Label the candidates of a sample of uncertain words, with the neural aligner's links."""
    words = np.random.default_rng(0).permutation(sorted(train))[:NEURAL_WORDS]
    spans = text.find_spans(words.tolist())
    candidates = text.find_candidates(spans, TOP)
    candidates["confidence"] = confidence.predict_confidence(candidates, weights)
    uncertain = text.select_uncertain(spans, candidates)
    candidates = text.realign(spans, uncertain, TOP, EncoderOptions())
    return label_candidates(candidates, train)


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
        text = link_corpus(corpus, ("en", language), "hmm", None, EncoderOptions())
        texts.append((text, train))
        soft.append(link_examples(text, train))
        # Other aligners' links have no scores, and are intersected or not.
        for symmetrize in ("intersect", "grow-diag-final-and"):
            links = il.align(
                corpus, symmetrize, method="fast_align", tokenizer="icu", languages=("en", language)
            )
            token_links = index_links(replace(links, scores=None), text.bitext)
            hard.append(link_examples(replace(text, links=token_links), train))
    weights["hmm"] = fit(soft)
    weights["links"] = fit(hard)
    if not arguments.no_neural:
        weights["neural"] = fit(
            [neural_examples(text, train, weights["hmm"]) for text, train in texts]
        )
    STORED.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    print(pd.DataFrame(weights).to_string())


if __name__ == "__main__":
    main()
