from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import isolingua as il


@pytest.fixture
def rotation(planted):
    return il.fit_mapping(planted)


def first(table):
    return table["translation"][0]


def test_a_list_gives_each_words_rows_in_its_order(rotation):
    words = ["e30", "E9", "e30"]
    table = rotation.translate(pd.Series(words), top=2)
    assert list(table) == ["word", "rank", "translation", "score", "sense"]
    assert table["word"].tolist() == np.repeat(words, 2).tolist()
    assert table["rank"].tolist() == [1, 2] * 3
    singly = pd.concat([rotation.translate(word, top=2) for word in words], ignore_index=True)
    assert list(singly) == ["translation", "score", "sense"]
    pd.testing.assert_frame_equal(table[list(singly)], singly)


def test_unknown_words_of_a_list_are_left_out_with_a_warning(rotation):
    with pytest.warns(il.InputWarning, match=r"1 of 2 words, \['none'\]"):
        assert rotation.translate(["none", "e9"], top=1)["word"].tolist() == ["e9"]
    with pytest.warns(il.InputWarning, match="1 of 1 words"):
        assert rotation.translate(["none"], link_weight=1).empty
    assert list(rotation.translate([], reverse=True)) == list(rotation.translate(["e9"]))


def test_the_reverse_direction_has_the_same_csls_scores(rotation):
    forward = rotation.translate("e9", top=1)
    backward = rotation.translate("F9", top=1, reverse=True)
    assert first(backward) == "e9"
    assert backward["score"][0] == pytest.approx(forward["score"][0], abs=1e-5)


def test_links_outweigh_the_vectors_in_either_direction(rotation):
    assert first(rotation.translate("e0")) == "f0"
    assert first(rotation.translate("e0", link_weight=5)) == "f100"
    plain = rotation.translate("f100", top=200, reverse=True)
    weighted = rotation.translate("f100", top=200, reverse=True, link_weight=4)
    gains = weighted.set_index("translation")["score"] - plain.set_index("translation")["score"]
    assert gains[gains.abs() > 1e-4].to_dict() == pytest.approx({"e0": 2, "e100": 2}, abs=1e-4)


def test_words_with_no_links_keep_their_scores(planted):
    mapping = il.fit_mapping(replace(planted, link_counts=planted.link_counts[:1]))
    assert mapping.translate("e9", link_weight=1).equals(mapping.translate("e9"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"word": ["e1", 2]}, "2, not a string"),
        ({"word": 2}, "`word` must be"),
        ({"word": "e1", "link_weight": np.nan}, "finite"),
        ({"word": "f1", "reverse": True, "protocol": "linked"}, "the protocol is 'independent'"),
        ({"word": "e1", "reverse": True}, "no vector among the target words"),
    ],
)
def test_bad_arguments_are_named(rotation, options, message):
    with pytest.raises(il.InputError, match=message):
        rotation.translate(**options)


@pytest.mark.slow
def test_a_weighted_list_agrees_with_the_evaluation(mapping, gold):
    details = il.evaluate(mapping, gold, protocol="independent", link_weight=0.5).details
    table = mapping.translate(details.index, top=1, link_weight=0.5)
    assert table.loc[table["sense"] == 1, "translation"].tolist() == details["answer"].tolist()


@pytest.mark.slow
def test_lists_and_the_reverse_direction_take_contexts(mapping):
    sentence = "Das Brot war alt."
    words = ["Brot", "alt"]
    table = mapping.translate(words, sentence, top=1, reverse=True)
    rows = il.in_context(mapping.target_encoder, words, [sentence] * 2)
    senses = mapping.map_source(mapping.pairs.x)
    targets = mapping.map_target(mapping.anchors.targets.array)
    index = il.Index(mapping.pairs.table["word"].tolist(), senses, targets)
    expected, _ = index.search(mapping.map_target(rows), 1)
    assert table["translation"].tolist() == expected.ravel().tolist()
    assert mapping.translate(words, [sentence] * 2, top=1, reverse=True).equals(table)
    with pytest.raises(il.InputError, match="as many sentences"):
        mapping.translate(words, [sentence] * 3, reverse=True)

    links = mapping.anchors.link_counts.query("word == 'bread'")
    weighted = mapping.translate("bread", "The bread was old.", link_weight=100)
    assert first(weighted) == links["translation"][links["links"].idxmax()]
