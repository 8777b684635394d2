"""Encoders in bfloat16 beside float32: their rate, and how far P@1 and the alignment error move.

On a processor without bfloat16 the rounding is the same, but the rate says nothing.
"""

import argparse
import os
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from align_quality import LANGUAGES, with_train
from book_pair import BookPair

import isolingua as il
from isolingua.alignment.neural import DEFAULT_LAYERS, DEFAULT_MODEL
from isolingua.compute.precision import PRECISION_VARIABLE, has_bfloat16
from isolingua.datasets.gold_links import load_gold_links
from isolingua.intervals import paired

Result = TypeVar("Result")


def in_both(work: Callable[..., Result], *arguments: object, **options: object) -> list[Result]:
    """Return a call's result in float32, and then in bfloat16."""
    results = []
    for precision in ("float32", "bfloat16"):
        os.environ[PRECISION_VARIABLE] = precision
        results.append(work(*arguments, **options))
    return results


def time_encoder(
    model: str, layers: tuple[int, ...] | None, sentences: list[list[str]]
) -> tuple[np.ndarray, float]:
    """Return the words' vectors, and the pieces encoded in a CPU second."""
    encoder = il.load_encoder(model, layers, device="cpu")
    encoder.encode(sentences[:8])  # loads the weights
    start = time.process_time()
    vectors = encoder.encode(sentences)
    seconds = time.process_time() - start
    sizes = [min(encoder.pieces(words)[0].sum(), encoder.max_pieces) for words in sentences]
    pieces = sum(sizes) + encoder.special_pieces * len(sentences)
    return np.concatenate(vectors), pieces / seconds


def compare_rates(count: int) -> None:
    """Encode evenly spaced English sentences with the book's BERT and the aligner's model."""
    pair = BookPair()
    english = list(pair.corpus.source)
    sentences = [text.split() for text in english[:: len(english) // count][:count]]
    print(f"native bfloat16: {has_bfloat16('cpu')}")
    for model, layers in ((pair.options["source_model"], None), (DEFAULT_MODEL, DEFAULT_LAYERS)):
        (full, full_rate), (half, half_rate) = in_both(time_encoder, model, layers, sentences)
        cosines = (full * half).sum(axis=1)[full.any(axis=1)]
        rates = f"{full_rate:,.0f} -> {half_rate:,.0f} pieces a CPU second"
        print(f"{model}: {rates}; least cosine {cosines.min():.5f}", flush=True)


def compare_p1(budget: int) -> None:
    """Score German word anchors on MUSE's test words. Both precisions get the same sentences."""
    pair = BookPair()
    mappings = [
        il.fit_mapping(anchors, dictionary=pair.train, exclude=pair.test)
        for anchors in in_both(pair.anchors, senses=False, budget=budget)
    ]
    for protocol in ("linked", "independent"):
        full, half = (il.evaluate(mapping, pair.test, protocol=protocol) for mapping in mappings)
        test = paired(half.details["hit"], full.details["hit"])
        changed = (half.details["hit"] != full.details["hit"]).sum()
        print(
            f"{protocol}: P@1 {full.p1:.2f} -> {half.p1:.2f}; {test['gain']:+.2f} "
            f"({test['low']:+.2f} to {test['high']:+.2f}); "
            f"{changed} of {len(full.details)} queries change",
            flush=True,
        )


def compare_alignment() -> None:
    """Score the neural aligner on XL-WA's `test`, aligned together with the text of `train`."""
    for language in LANGUAGES:
        pairs, gold = load_gold_links("xl-wa", "test", language)
        corpus = with_train(pairs, language)
        links = in_both(il.align, corpus, method="neural", tokenizer="spaces")
        full, half = (100 * il.alignment_error(found, gold).aer for found in links)
        print(f"{language}: error {full:.2f} -> {half:.2f}; {half - full:+.2f}", flush=True)


def main() -> None:
    parts = ("rate", "p1", "alignment")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--sentences", type=int, default=400, help="to time the encoders on")
    parser.add_argument("--budget", type=int, default=160_000, help="pieces for the anchors")
    arguments = parser.parse_args()
    if "rate" in arguments.only:
        compare_rates(arguments.sentences)
    if "p1" in arguments.only:
        compare_p1(arguments.budget)
    if "alignment" in arguments.only:
        compare_alignment()


if __name__ == "__main__":
    main()
