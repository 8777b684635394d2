"""Static word vectors, put in the place of contextual anchors so that both are scored alike."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

import numpy as np

from isolingua.compute.cache import cached, digest
from isolingua.encoding.interface import Spec
from isolingua.encoding.transformer import TransformerEncoder
from isolingua.errors import InputError
from isolingua.io.store import Arrays, from_json, to_json
from isolingua.spaces.anchors import Anchors, Pairs
from isolingua.text.vectors import Vectors
from isolingua.text.words import tokenize, word_key

STAGE_VERSION = 1
FASTTEXT = {"sg": 1, "vector_size": 100, "epochs": 10, "min_count": 1, "bucket": 200_000}


def train_fasttext(sentences: Sequence[str], seed: int = 0) -> Vectors:
    """Skip-gram vectors with character n-grams (Bojanowski et al. 2017), for every word."""

    def compute() -> Arrays:
        from gensim.models import FastText

        tokens = tokenize(sentences).keyed()
        text = [tokens[number] for number in range(len(tokens))]
        trained = FastText(text, seed=seed, workers=1, **FASTTEXT).wv  # one worker is repeatable
        return {"words": to_json(trained.index_to_key), "array": trained.vectors}

    arrays = cached("fasttext", digest(STAGE_VERSION, FASTTEXT, list(sentences), seed), compute)
    return Vectors(from_json(arrays["words"]), arrays["array"])


def input_embeddings(model: str, words: Iterable[str], sentences: Sequence[str]) -> Vectors:
    """Each word's rows of the model's embedding table, averaged over its pieces.

    A word is looked up as the text most often writes it, which matters to a cased model.
    """
    encoder, wanted = TransformerEncoder(Spec(model, device="cpu")), sorted(set(words))

    def compute() -> Arrays:
        tokens, usual = tokenize(sentences), {}
        for index in np.argsort(np.bincount(tokens.ids), kind="stable"):
            usual[word_key(tokens.vocabulary[index])] = tokens.vocabulary[index]
        table = encoder.network.get_input_embeddings().weight.detach().numpy()
        pieces = zip(wanted, encoder.piece_ids([usual.get(w, w) for w in wanted]), strict=True)
        rows = {word: table[ids].mean(axis=0) for word, ids in pieces if ids}
        return {"words": to_json(list(rows)), "array": np.array(list(rows.values()), np.float16)}

    key = digest(STAGE_VERSION, encoder.key, wanted, list(sentences))
    arrays = cached("embeddings", key, compute)
    return Vectors(from_json(arrays["words"]), arrays["array"].astype(np.float32))


def restricted(anchors: Anchors, source: Container[str], target: Container[str]) -> Anchors:
    """Only the anchors whose word and translations are in these two vocabularies."""
    tables = [pairs.table for pairs in (anchors.words, anchors.splits) if pairs is not None]
    rows = (
        row for table in tables for row in zip(table["word"], table["translation"], strict=True)
    )
    lacking = {word for word, label in rows if word not in source or label not in target}
    if lacking.issuperset(anchors.words.table["word"]):
        raise InputError("the vectors hold none of the anchors' words; are the languages swapped?")

    def kept(pairs: Pairs) -> Pairs:
        return pairs[~pairs.table["word"].isin(lacking)]

    targets = [word for word in anchors.targets.words if word in target]
    return replace(
        anchors,
        words=kept(anchors.words),
        splits=None if anchors.splits is None else kept(anchors.splits),
        targets=Vectors(targets, anchors.targets.of(targets)),
    )


def static_anchors(anchors: Anchors, source: Vectors, target: Vectors, name: str) -> Anchors:
    """The same words and candidates, as far as the vectors have them, with static vectors."""
    anchors = restricted(anchors, source, target)
    table, targets = anchors.words.table, anchors.targets.words
    settings = {key: value for key, value in anchors.settings.items() if key != "encoder_keys"}
    return replace(
        anchors,
        words=Pairs(table, source.of(table["word"]), target.of(table["translation"])),
        splits=None,
        targets=Vectors(targets, target.of(targets)),
        settings=settings | {"source_model": name, "target_model": name},
    )
