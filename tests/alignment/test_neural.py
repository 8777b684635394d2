import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import isolingua as il
from isolingua.alignment import neural
from isolingua.alignment.neural.similarity import (
    SentenceVectors,
    encode_pairs,
    fit_whitening,
    similarity,
)
from isolingua.datasets.gold_links import load_gold_links
from isolingua.encoding.interface import EncoderSpec
from isolingua.encoding.transformer import TransformerEncoder


@pytest.fixture(scope="module")
def model(berts, tmp_path_factory):
    """Random weights and no positions, so that a word is most like itself."""
    from transformers import AutoModel

    folder = shutil.copytree(berts[0], tmp_path_factory.mktemp("neural") / "model")
    network = AutoModel.from_pretrained(berts[0])
    network.embeddings.position_embeddings.weight.data.zero_()
    network.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def rotated(corpus):
    """English beside itself, with the first word last: even random weights can align that."""
    source = [" ".join(il.split_words(line)) for line in corpus.source[:120]]
    target = [" ".join([*line.split()[1:], line.split()[0]]) for line in source]
    return il.Corpus(source, target)


def test_similarity_mixes_whole_words_and_their_best_pieces():
    compound = SentenceVectors(np.array([[1.0, 0], [0, 1]]), np.array([0]))
    parts = SentenceVectors(np.array([[2.0, 0], [-1, 0]]), np.array([0, 1]))
    expected = [[(0.5**0.5 + 1) / 2, (-(0.5**0.5) + 0) / 2]]
    np.testing.assert_allclose(similarity(compound, parts, None), expected)


def test_whitening_shrinks_only_the_directions_in_which_translations_differ():
    differences = np.array([[2.0, 0, 0], [-1, 0, 0]])
    np.testing.assert_allclose(fit_whitening(differences), np.diag([0.5, 1, 1]), atol=1e-6)
    np.testing.assert_allclose(fit_whitening(np.empty((0, 3))), np.eye(3))


def test_without_torch_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    pair = il.Corpus(["the water"], ["das Wasser"])
    for function in (il.align, il.cached_align, il.train_aligner):
        with pytest.raises(il.InputError, match=r"pip install .isolingua\[models\]"):
            function(pair, method="neural")


@pytest.mark.slow
def test_a_single_pair_needs_no_corpus(model):
    pair = il.Corpus(["the water is cold"], ["cold is the water"])
    assert il.align(pair, method="neural", model=model)[0] == [(0, 2), (1, 3), (2, 1), (3, 0)]


@pytest.mark.slow
def test_a_word_without_pieces_moves_no_other_word(model):
    pair = il.Corpus(["the \u200b water is cold \u200b"], ["the water is cold"])
    links = il.align(pair, "forward", method="neural", model=model, tokenizer="spaces")
    assert links[0] == [(0, 0), (2, 1), (3, 2), (4, 3)]


@pytest.mark.slow
def test_windows_give_every_word_of_a_long_sentence_its_own_vector(model):
    encoder = TransformerEncoder(EncoderSpec(model, (0,), max_length=18))
    known = ("water", "house", "the", "cold", "and")
    words = (*known * 20, "x" * 60, *known * 2)
    ((long, short),) = encode_pairs(encoder, [(words, known)])
    nearest = similarity(long, short, None).argmax(axis=1)
    assert np.delete(nearest, 100).tolist() == [0, 1, 2, 3, 4] * 22


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::isolingua.InputWarning")
def test_each_sentence_is_encoded_once_in_small_blocks(model, rotated, monkeypatch):
    monkeypatch.setattr(neural, "SAMPLE_WORDS", 0)
    whole = il.align(rotated, method="neural", model=model)
    batches = []
    encode = TransformerEncoder.encode_pieces

    def record(encoder, sentences):
        batches.append(len(sentences))
        return encode(encoder, sentences)

    monkeypatch.setattr(TransformerEncoder, "encode_pieces", record)
    monkeypatch.setattr(neural, "BLOCK_PAIRS", 10)
    assert list(il.align(rotated, method="neural", model=model)) == list(whole)
    assert sum(batches) == 2 * len(rotated)
    assert max(batches[1:]) <= 20
    assert np.mean(whole.source == whole.target + 1) > 0.8


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::isolingua.InputWarning")
def test_a_cluster_gives_the_same_links_and_encodes_nothing_here(model, rotated, monkeypatch):
    from distributed import Client, LocalCluster

    monkeypatch.setattr(neural, "SAMPLE_WORDS", 0)
    monkeypatch.setattr(neural, "BLOCK_PAIRS", 10)
    here = il.align(rotated, method="neural", model=model)
    monkeypatch.setattr(TransformerEncoder, "encode_pieces", None)
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED"):
        monkeypatch.setenv(name, "1")  # so that what Dask sets is undone
    cluster = LocalCluster(2, 1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster) as client:
        there = il.align(rotated, method="neural", model=model, scheduler=client)
    assert list(there) == list(here)


@pytest.mark.slow
def test_the_encoder_and_its_layers_are_part_of_the_cache_key(berts, empty_cache):
    pair = il.Corpus(["the water"], ["das Wasser"])
    for model, layers in [(berts[0], [5]), (berts[0], [-1]), (berts[0], [1]), (berts[1], [1])]:
        il.cached_align(pair, method="neural", model=model, layers=layers)
    assert len(list(empty_cache.glob("links/*.npz"))) == 3


@pytest.mark.slow
def test_each_precision_has_its_cache_entry_and_opens_saved_aligners(empty_cache, monkeypatch):
    stored = Path(__file__).with_name("format-1")
    pair = il.Corpus(["the water"], ["das Wasser"])
    for precision in ("float32", "bfloat16"):
        monkeypatch.setenv("ISOLINGUA_PRECISION", precision)
        il.cached_align(pair, method="neural", model=stored / "encoder")
        aligner = il.load_aligner(stored / "neural.npz", model=stored / "encoder")
        assert aligner.model.encoder.spec.precision == precision
        assert len(aligner.align(pair, threshold=0)[0]) == 4
    assert len(list(empty_cache.glob("links/*.npz"))) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "options, message",
    [
        ({"layers": [9]}, "has layers 0 to 5"),
        ({"layers": []}, "has layers 0 to 5"),
        ({"layers": ["top"]}, "whole numbers"),
        ({"device": "abacus"}, "not available"),
    ],
)
def test_a_wrong_option_is_named(model, options, message):
    with pytest.raises(il.InputError, match=message):
        il.align(il.Corpus(["a"], ["b"]), method="neural", model=model, **options)


@pytest.mark.slow
def test_the_error_rate_on_real_links(mirror):
    pairs, gold = load_gold_links("xl-wa", "dev", "nl")
    links = il.align(pairs, method="neural", tokenizer="spaces")
    assert il.alignment_error(links, gold).aer < 0.055
