import json

import h5py
import numpy as np
import pytest

import isolingua as il
from isolingua.encoding.encoders import load_encoder


@pytest.fixture
def fixture(mirror):
    return next(mirror.glob("allenai/allennlp/*/test_fixtures/elmo"))


def test_the_top_layer_is_allennlps(fixture):
    encoder, state = load_encoder(fixture / "lm_weights.hdf5", layers=[2]), {}
    batches = zip(*json.loads((fixture / "sentences.json").read_text()), strict=True)
    for number, batch in enumerate(batches):
        for row, ours in enumerate(encoder.states([text.split() for text in batch], state)):
            with h5py.File(fixture / f"lm_embeddings_{row}.hdf5") as file:
                assert abs(ours - np.hstack(file[str(number)][()])).max() < 1e-5
    assert number == 9


def test_it_builds_anchors_and_no_sentence_depends_on_its_batch(fixture, corpus, links):
    weights, sentence = fixture / "lm_weights.hdf5", ["a", "schöner", "day", "x" * 99]
    encoder = load_encoder(weights)
    assert np.allclose(
        encoder.encode([[*sentence, "."], sentence])[1], encoder.encode([sentence])[0], atol=1e-5
    )
    assert il.build_anchors(corpus, links, weights, weights, budget=1500).words.x.shape[1] == 32


def test_weights_without_options_are_refused(write):
    with pytest.raises(il.InputError, match="needs its options beside it"):
        load_encoder(write("weights.hdf5", "x"))
