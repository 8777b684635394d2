import json

import h5py
import numpy as np
import pytest

import isolingua as il
from isolingua.encoding.encoders import load_encoder

OPTIONS = {
    "char_cnn": {
        "max_characters_per_token": 9,
        "filters": [[1, 4]],
        "activation": "relu",
        "n_highway": 1,
    },
    "lstm": {"n_layers": 2, "projection_dim": 4, "cell_clip": 3, "proj_clip": 3},
}


@pytest.fixture
def allennlp(mirror):
    """The folder of AllenNLP's tiny ELMo, with its sentences and their expected vectors."""
    return next(mirror.glob("allenai/allennlp/*/test_fixtures/elmo"))


@pytest.mark.slow
def test_the_top_layer_is_allennlps(allennlp):
    encoder = load_encoder(allennlp / "lm_weights.hdf5", layers=[2])
    documents = json.loads((allennlp / "sentences.json").read_text(encoding="utf-8"))
    state = {}  # each document's state runs on from one sentence to the next
    for number in range(10):
        batch = [document[number].split() for document in documents]
        for row, vectors in enumerate(encoder.states(batch, state)):
            with h5py.File(allennlp / f"lm_embeddings_{row}.hdf5") as file:
                expected = np.hstack(file[str(number)][()])
            assert abs(vectors - expected).max() < 1e-5


@pytest.mark.slow
def test_no_sentence_depends_on_its_batch(allennlp):
    encoder = load_encoder(allennlp / "lm_weights.hdf5")
    sentence = ["a", "schöner", "day", "x" * 99]
    _, in_batch = encoder.encode([[*sentence, "."], sentence])
    [alone] = encoder.encode([sentence])
    assert np.allclose(in_batch, alone, atol=1e-5)


@pytest.mark.slow
def test_it_builds_anchors(allennlp, corpus, links):
    weights = allennlp / "lm_weights.hdf5"
    anchors = il.build_anchors(corpus, links, weights, weights, budget=1500)
    assert anchors.words.x.shape[1] == 32


def test_weights_without_options_are_refused(write):
    with pytest.raises(il.InputError, match="needs its options beside it"):
        load_encoder(write("weights.hdf5", "x"))


def test_options_that_lack_a_value_are_refused(write):
    write("weights.json", json.dumps(OPTIONS | {"lstm": {"n_layers": 2}}))
    with pytest.raises(il.InputError, match="weights.json: .*lstm lacks projection_dim"):
        load_encoder(write("weights.hdf5", "x"))


def test_a_sentence_that_is_not_split_is_refused(write):
    write("weights.json", json.dumps(OPTIONS))
    with pytest.raises(il.InputError, match=r"sentences\[0\] must be a list of strings"):
        load_encoder(write("weights.hdf5", "x")).encode(["the house"])


def test_a_file_that_holds_no_weights_is_refused(write):
    write("weights.json", json.dumps(OPTIONS))
    encoder = load_encoder(write("weights.hdf5", "<html>Not found</html>"))
    with pytest.raises(il.InputError, match="weights.hdf5: not ELMo weights"):
        encoder.encode([["a"]])
