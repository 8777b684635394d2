"""A map that is fitted on linked occurrences, in place of their means."""

import numpy as np
import pytest

import isolingua as il


@pytest.fixture(scope="module")
def plan(corpus, links, berts):
    return il.plan_anchors(corpus, links, *berts, min_count=2)


@pytest.fixture(scope="module")
def occurrences(plan, anchors):
    return il.Pairs(*plan.occurrences(anchors.words.table["word"], limit=3))


def test_each_word_gives_at_most_so_many_of_its_own_occurrences(plan):
    table, x, y = plan.occurrences(["bank", "hard", "zebra"], limit=4)
    assert table["word"].value_counts().to_dict() == {"bank": 4, "hard": 4}
    every_link, every_x, _ = plan.occurrences("bank")
    is_bank = (table["word"] == "bank").to_numpy()
    assert np.array_equal(x[is_bank], every_x[every_link["source"].isin(table["source"])])
    assert len(y) == 8
    with pytest.raises(il.InputError, match="each of these words has fewer than 2"):
        plan.occurrences(["zebra"])


def test_the_map_is_procrustes_on_the_occurrences_that_are_not_excluded(anchors, occurrences, gold):
    mapping = il.fit_mapping(anchors, exclude=gold, level="word", occurrences=occurrences)
    allowed = occurrences[~occurrences.table["word"].isin(gold)]
    x = il.iterative_normalize(allowed.x)
    y = il.iterative_normalize(allowed.y)
    assert np.allclose(x @ mapping.matrix, x @ il.procrustes(x, y), atol=1e-3)
    assert mapping.fitted == set(allowed.table["word"])
    assert f"|occurrences:{len(allowed)}|" in il.evaluate(mapping, gold).signature


def test_test_words_in_such_a_fit_are_refused_and_not_scored(anchors, occurrences, gold, tmp_path):
    il.fit_mapping(anchors, occurrences=occurrences).save(tmp_path / "mapping.npz")
    with pytest.raises(il.InputError, match="does not keep the occurrences"):
        il.evaluate(il.load_mapping(tmp_path / "mapping.npz"), gold)


def test_occurrences_of_other_encoders_are_refused(anchors, occurrences):
    narrow = il.Pairs(occurrences.table, occurrences.x[:, :3], occurrences.y)
    with pytest.raises(il.InputError, match="the anchors' own encoders"):
        il.fit_mapping(anchors, occurrences=narrow)


def test_every_word_of_a_text_gets_its_vector_and_one_past_the_limit_zeros(berts):
    encoder = il.load_encoder(berts[0], max_length=6)
    sentences = [["the", "bank", "."], [], ["a", "a", "a", "a", "a", "a"]]
    vectors = il.word_vectors(encoder, sentences)
    assert np.allclose(vectors[:3], encoder.encode(sentences[:1])[0], atol=1e-3)
    assert vectors.any(axis=1).tolist() == [True] * 7 + [False] * 2
