"""Static word vectors, put in the place of contextual anchors so that both are scored alike."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from isolingua.arguments import as_strings, require_at_least, type_checked
from isolingua.compute.cache import cached, digest
from isolingua.compute.locations import short_name
from isolingua.encoding.interface import EncoderSpec
from isolingua.errors import InputError
from isolingua.extras import require_extra
from isolingua.io.store import Arrays, from_json, to_json
from isolingua.spaces.anchors import Anchors, Pairs
from isolingua.spaces.word_rules import WordRules, rules_of
from isolingua.text.vectors import Vectors
from isolingua.text.words import as_given

STAGE_VERSION = 1
# Skip-gram, with a vector for every word. A tenth of gensim's buckets is ample for a small text.
FASTTEXT = {"sg": 1, "vector_size": 100, "epochs": 10, "min_count": 1, "bucket": 200_000}


def _cache_key(inputs: list[object], rules: WordRules) -> str:
    """Digest the inputs, and the word rules unless they are the default ones."""
    if rules != WordRules():
        inputs = [*inputs, rules.tokenizer, rules.language]
    return digest(STAGE_VERSION, *inputs)


@type_checked
def train_fasttext(
    sentences: Sequence[str],
    seed: int = 0,
    *,
    tokenizer: str = "words",
    language: str | None = None,
) -> Vectors:
    """Train fastText vectors: skip-gram with character n-grams (Bojanowski et al. 2017).

    The result is cached.

    Args:
        sentences: The text to train on.
        seed: The seed of the training.
        tokenizer, language: How to split the sentences; give those of the anchors' links.

    Returns:
        A vector of width 100 for every word of the text, in lower case.

    Example:
        >>> vectors = il.train_fasttext(["The river is wide", "The house is old"])
        >>> vectors, "house" in vectors
        (Vectors(6 words; width 100), True)
    """
    sentences = as_strings("sentences", sentences)
    require_at_least("seed", seed, 0)
    rules = WordRules(tokenizer, language)

    def compute() -> Arrays:
        require_extra("models")
        from gensim.models import FastText

        tokens = rules.tokenize(sentences).keyed()
        if not tokens.vocabulary:
            raise InputError("the sentences hold no word to train on")
        text = [tokens[number] for number in range(len(tokens))]
        trained = FastText(text, seed=seed, workers=1, **FASTTEXT).wv  # one worker is repeatable
        return {"words": to_json(trained.index_to_key), "array": trained.vectors}

    key = _cache_key([FASTTEXT, as_given(sentences), seed], rules)
    arrays = cached("fasttext", key, compute)
    return Vectors(from_json(arrays["words"]), arrays["array"])


def _usual_spellings(sentences: Sequence[str], rules: WordRules) -> dict[str, str]:
    """Map each word's key to its most frequent spelling in the text."""
    tokens = rules.tokenize(sentences)
    rarest_first = np.argsort(np.bincount(tokens.ids), kind="stable")
    spellings = [tokens.vocabulary[word_id] for word_id in rarest_first]
    keys = rules_of(tokens).keys(spellings)
    return dict(zip(keys, spellings, strict=True))


@type_checked
def input_embeddings(
    model: str | Path,
    words: Iterable[str],
    sentences: Sequence[str],
    *,
    tokenizer: str = "words",
    language: str | None = None,
) -> Vectors:
    """Look words up in a model's input embedding table, which knows no context.

    Args:
        model: A Hugging Face model: a hub name, `name@revision` or a folder.
        words: In lower case, as anchors have them. One that gives no piece is left out.
        sentences: A word is looked up as these most often write it, which matters to a cased model.
        tokenizer, language: How to split the sentences; give those of the anchors' links.

    Returns:
        For each word, the mean of its subword pieces' rows.

    Example:
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> il.input_embeddings(model, ["fluss", "haus"], ["Das Haus steht am Fluss."])
        Vectors(2 words; width 384)
    """
    require_extra("models")
    from isolingua.encoding.transformer import TransformerEncoder

    wanted = sorted(set(as_strings("words", words)))
    sentences = as_strings("sentences", sentences)
    rules = WordRules(tokenizer, language)
    encoder = TransformerEncoder(EncoderSpec(str(model), device="cpu"))

    def compute() -> Arrays:
        usual = _usual_spellings(sentences, rules)
        piece_ids = encoder.piece_ids([usual.get(word, word) for word in wanted])
        table = encoder.network.get_input_embeddings().weight.detach().numpy()
        found = []
        means = []
        for word, ids in zip(wanted, piece_ids, strict=True):
            if ids:
                found.append(word)
                means.append(table[ids].mean(axis=0))
        array = np.array(means, np.float16).reshape(len(found), table.shape[1])
        return {"words": to_json(found), "array": array}

    key = _cache_key([encoder.key, wanted, as_given(sentences)], rules)
    arrays = cached("embeddings", key, compute)
    return Vectors(from_json(arrays["words"]), arrays["array"].astype(np.float32))


def restricted(anchors: Anchors, source: Container[str], target: Container[str]) -> Anchors:
    """Keep only the anchors whose word and translations are in these two vocabularies."""
    lacking = set()
    for pairs in (anchors.words, anchors.splits):
        if pairs is None:
            continue
        for word, translation in zip(pairs.table["word"], pairs.table["translation"], strict=True):
            if word not in source or translation not in target:
                lacking.add(word)
    if lacking.issuperset(anchors.words.table["word"]):
        raise InputError("the vectors hold none of the anchors' words; are the languages swapped?")

    def keep_covered(pairs: Pairs) -> Pairs:
        return pairs[~pairs.table["word"].isin(lacking)]

    target_words = [word for word in anchors.targets.words if word in target]
    return replace(
        anchors,
        words=keep_covered(anchors.words),
        splits=None if anchors.splits is None else keep_covered(anchors.splits),
        targets=Vectors(target_words, anchors.targets.of(target_words)),
    )


@type_checked
def static_anchors(anchors: Anchors, source: Vectors, target: Vectors, name: str) -> Anchors:
    """Replace the anchors' contextual vectors by static ones, as a baseline.

    A map fitted on the result is scored on the same terms as one fitted on `anchors`.

    Args:
        anchors: They give the words, their translations and the candidates.
        source, target: From `read_vectors`, `train_fasttext` or `input_embeddings`.
        name: What to call the vectors in the signature of a score.

    Returns:
        Anchors without senses, for those words and candidates that the static vectors have.

    Example:
        >>> corpus = il.load_corpus(["sample"], "en", "de")
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> anchors = il.build_anchors(corpus, il.align(corpus), model, model, quota=2)
        >>> source = il.Vectors(["house"], np.array([[1.0, 0.0]]))
        >>> target = il.Vectors(["haus"], np.array([[0.0, 1.0]]))
        >>> il.static_anchors(anchors, source, target, "toy").words.y.tolist()
        [[0.0, 1.0]]
    """
    anchors.require_links("static_anchors()")
    anchors = restricted(anchors, source, target)
    table = anchors.words.table
    target_words = anchors.targets.words
    settings = dict(anchors.settings)
    settings.pop("encoder_keys", None)
    settings.pop("precision", None)
    settings.pop("transformations", None)
    settings["source_model"] = short_name(name)
    settings["target_model"] = short_name(name)
    return replace(
        anchors,
        words=Pairs(table, source.of(table["word"]), target.of(table["translation"])),
        splits=None,
        targets=Vectors(target_words, target.of(target_words)),
        settings=settings,
    )
