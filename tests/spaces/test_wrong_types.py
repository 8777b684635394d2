"""A wrong type at any public door is an InputError, and never an AttributeError or a result."""

import numpy as np
import pandas as pd
import pytest

import isolingua as il
from isolingua.spaces.building import plan_anchors
from isolingua.spaces.context import from_monolingual, in_context, sentence_vectors
from isolingua.spaces.evaluation import precision
from isolingua.spaces.geometry import describe_geometry
from isolingua.spaces.retrieval import Index
from isolingua.spaces.senses import knee_senses, translation_senses
from isolingua.spaces.static import input_embeddings, static_anchors, train_fasttext

X = np.random.default_rng(0).normal(size=(6, 32))
WORDS = ["a", "b", "c", "d", "e", "f"]


@pytest.fixture(scope="module")
def calls(corpus, links, berts, anchors, mapping, gold):
    """Each public function and method, with right values for all its parameters."""
    plan = plan_anchors(corpus, links, *berts)
    index = Index(WORDS, X)
    encoder = mapping.source_encoder
    inputs = {"corpus": corpus, "links": links, "source_model": berts[0], "target_model": berts[1]}
    rules = {"tokenizer": "words", "language": None}
    return [
        (il.build_anchors, inputs | {"device": "cpu", "scheduler": None, "quota": 5}),
        (plan_anchors, inputs | {"device": "cpu", "layers": None}),
        (plan.occurrences, {"word": "river"}),
        (anchors.at, {"level": "word"}),
        (anchors.transformed, {"function": abs}),
        (anchors.save, {"path": "anchors.npz"}),
        (il.load_anchors, {"path": "anchors.npz"}),
        (il.load_mapping, {"path": "mapping.npz"}),
        (il.fit_mapping, {"anchors": anchors, "dictionary": None, "exclude": (), "level": None}),
        (il.fit_mapping, {"anchors": anchors, "iterations": 1, "method": "rcsls", "strength": 1}),
        (il.evaluate, {"mapping": mapping, "test": gold, "protocol": "linked", "queries": None}),
        (il.evaluate, {"mapping": mapping, "test": gold, "retrieval": "nn", "k": 1}),
        (il.evaluate, {"mapping": mapping, "test": gold, "link_weight": 1}),
        (mapping.translate, {"word": "river", "context": None, "top": 1, "protocol": None}),
        (mapping.index, {"protocol": None, "retrieval": "nn", "k": 1}),
        (mapping.map_source, {"x": X}),
        (mapping.map_target, {"y": X[:, :24]}),
        (mapping.save, {"path": "mapping.npz"}),
        (precision, {"hits": [True]}),
        (il.procrustes, {"x": X, "y": X}),
        (il.iterative_normalize, {"x": X, "iterations": 1}),
        (il.isotropy, {"x": X}),
        (il.isometry, {"x": X, "y": X, "sample": 5, "seed": 0}),
        (il.relational_similarity, {"x": X, "y": X, "top": 5}),
        (describe_geometry, {"x": X, "y": X, "seed": 0}),
        (knee_senses, {"x": X, "seed": 0}),
        (translation_senses, {"x": X, "translations": WORDS, "seed": 0}),
        (Index, {"labels": WORDS, "vectors": X, "sources": X, "k": 1, "block": 9}),
        (index.scores, {"queries": X}),
        (index.search, {"queries": X, "top": 1, "bonus": None}),
        (in_context, {"encoder": encoder, "words": ["a"], "sentences": ["a"]} | rules),
        (from_monolingual, {"encoder": encoder, "words": ["a"], "sentences": ["a"], "quota": 1}),
        (sentence_vectors, {"encoder": encoder, "sentences": ["a"]} | rules),
        (train_fasttext, {"sentences": ["a"], "seed": 0} | rules),
        (input_embeddings, {"model": berts[0], "words": ["a"], "sentences": ["a"]} | rules),
        (
            static_anchors,
            {"anchors": anchors, "source": mapping.mapped, "target": anchors.targets, "name": "a"},
        ),
    ]


@pytest.mark.parametrize("wrong", [object(), [object()], {"river": object(), 1: 2}], ids=type)
def test_every_parameter_refuses_a_wrong_type(calls, wrong):
    for function, arguments in calls:
        for name in arguments:
            with pytest.raises(il.InputError):
                function(**(arguments | {name: wrong}))
                pytest.fail(f"{function.__qualname__} accepted {name}={wrong}")


def test_a_file_name_is_refused_in_the_place_of_its_contents(calls):
    for function, arguments in calls:
        for name, right in arguments.items():
            if isinstance(right, str | None) or name == "exclude":
                continue
            with pytest.raises(il.InputError):
                function(**(arguments | {name: "source.vec"}))
                pytest.fail(f"{function.__qualname__} accepted a string as {name}")


def test_the_error_says_where_the_right_type_comes_from():
    with pytest.raises(
        il.InputError, match=r"Anchors from build_anchors\(\).*not str 'source.vec'"
    ):
        il.fit_mapping("source.vec")


@pytest.mark.parametrize("x", [[[1, 2], [3]], [1, 2, 3], [["a", "b"]], np.zeros((0, 3))])
def test_what_is_no_matrix_is_refused(x):
    with pytest.raises(il.InputError, match="expected numbers with one row a word"):
        il.iterative_normalize(x)


@pytest.mark.parametrize("hits", [[0.5], [2], ["yes"], [np.nan], [None], [[True]], True])
def test_precision_takes_only_hits_and_misses(hits):
    with pytest.raises(il.InputError, match="True or False for each query"):
        precision(hits)


def test_counts_that_do_not_match_are_refused(mapping):
    with pytest.raises(il.InputError, match="2 words need as many sentences, not 1"):
        in_context(mapping.source_encoder, ["a", "b"], ["a b"])
    with pytest.raises(il.InputError, match="6 vectors need as many translations, not 2"):
        translation_senses(X, WORDS[:2])
    with pytest.raises(il.InputError, match="a word for each of the 6 vectors"):
        Index(WORDS[:2], X)


def test_columns_and_numbers_of_pandas_and_numpy_will_do(planted, held_out):
    words = pd.Series(list(held_out))
    mapping = il.fit_mapping(planted, exclude=words, iterations=np.int64(5))
    result = il.evaluate(mapping, held_out, queries=pd.Index(words), link_weight=np.float32(0))
    assert result.queries == 20
    assert il.isotropy(pd.DataFrame(X)) == pytest.approx(il.isotropy(X.tolist()))
