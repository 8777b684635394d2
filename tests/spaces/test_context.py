import numpy as np
import pytest

import isolingua as il
from isolingua.spaces.context import from_monolingual, in_context, sentence_vectors
from isolingua.text.words import TokenizedSentence


def test_translation_in_context_uses_that_sentence_even_a_long_one(mapping):
    short = mapping.translate("Hard", context="The bread was old and hard.")
    long = mapping.translate("Hard", context="the river " * 200 + "is hard to see")
    assert len(short) == len(long) == 5
    assert short["score"].is_monotonic_decreasing
    assert not np.allclose(short["score"], long["score"])


@pytest.mark.parametrize(
    "word, context, cause",
    [
        ("soft", "The bread was hard.", "'soft' is not a word of"),
        ("bank", "On the Riverbank.", "though it is a part of 'Riverbank'"),
        ("", "The bread was hard.", "'' is not a word of"),
        ("hard", [], "holds no sentence"),
        ("zyx", None, "has no anchor"),
    ],
)
def test_a_word_that_cannot_be_found_is_refused(mapping, word, context, cause):
    with pytest.raises(il.InputError, match=cause):
        mapping.translate(word, context)


def test_a_monolingual_vector_is_the_mean_of_the_word_in_context(mapping):
    encoder = mapping.source_encoder
    sentences = ["old river", "the river"]
    rivers = in_context(encoder, ["river", "river"], sentences)
    found = from_monolingual(encoder, ["River", "zyx"], [*sentences, "42"])
    assert found.words == ["river"]
    assert np.allclose(found.array, rivers.mean(axis=0))


def test_a_sentence_vector_is_the_mean_of_its_words(mapping):
    encoder = mapping.source_encoder
    words = in_context(encoder, ["old", "river"], ["old river", "old river"])
    with_words, without_words = sentence_vectors(encoder, ["old river", "42"])
    assert np.allclose(with_words, words.mean(axis=0))
    assert np.isnan(without_words).all()


def test_the_target_encoder_is_that_of_the_target_anchors(mapping):
    assert mapping.target_encoder.key == mapping.anchors.settings["encoder_keys"][1]
    y = in_context(mapping.target_encoder, ["Fluss"], ["Der Fluss ist breit."])
    assert mapping.map_target(y).shape == (1, mapping.matrix.shape[1])
    with pytest.raises(il.InputError, match="width 32, not 24"):
        mapping.map_source(y)


@pytest.mark.parametrize("token", ["old river", "river.bank"])
def test_a_given_token_is_found_though_the_tokenizer_would_split_it(mapping, token):
    encoder = mapping.source_encoder
    sentences = [TokenizedSentence(["the", token])]
    expected = from_monolingual(encoder, [token], sentences).array
    assert np.allclose(in_context(encoder, [token], sentences), expected)
