import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import isolingua as il
from isolingua.spaces.evaluation import precision
from isolingua.spaces.mapping_methods import METHODS, Fit, MappingMethod


@pytest.mark.parametrize("method", METHODS)
def test_every_method_solves_a_planted_rotation_and_survives_saving(
    planted, held_out, method, tmp_path
):
    il.fit_mapping(planted, exclude=held_out, method=method).save(tmp_path / "map")
    result = il.evaluate(il.load_mapping(tmp_path / "map"), held_out, protocol="independent")
    assert (result.p1, result.control, result.copy, result.queries) == (100, 75, 0, 20)
    assert result.low == pytest.approx(83.89, abs=0.01)
    assert method in result.signature
    assert f"`{method}`" in il.fit_mapping.__doc__


def test_a_new_method_is_a_function_and_a_row(planted, held_out, monkeypatch):
    def scaled(spaces, factor):
        return Fit(factor * il.procrustes(spaces.x, spaces.y))

    monkeypatch.setitem(METHODS, "scaled", MappingMethod(scaled, strength=2))
    mapping = il.fit_mapping(planted, exclude=held_out, method="scaled")
    assert np.allclose(mapping.matrix, 2 * il.fit_mapping(planted, exclude=held_out).matrix)
    assert "|scaled:2|" in il.evaluate(mapping, held_out).signature


def test_the_signature_is_the_released_one(planted, held_out):
    result = il.evaluate(il.fit_mapping(planted, exclude=held_out), held_out)
    assert result.signature == (
        "linked|csls10|procrustes|word|norm:5|fit:all:180|a+b|whole|quota:5|anchors:8329a2|queries:691ebc"
    )


def test_a_perfect_map_scores_as_the_aligner_under_the_linked_protocol(planted, held_out):
    mapping = il.fit_mapping(planted, exclude=held_out)
    test = held_out | {"absent": "f9"}
    answerable = il.evaluate(mapping, test)
    assert answerable.queries == 15
    assert answerable.coverage == pytest.approx(100 * 15 / 21)
    every_word = il.evaluate(mapping, test, queries=list(test))
    assert every_word.p1 == every_word.control == pytest.approx(100 * 15 / 21)


def test_precision_gives_the_share_with_its_interval():
    result = precision([True] * 15 + [False] * 5)
    assert result == pytest.approx({"p1": 75, "low": 53.13, "high": 88.81, "n": 20}, abs=0.01)
    assert np.isnan(precision([])["p1"])


def test_the_link_weight_is_added_to_the_linked_candidate(planted, held_out):
    mapping = il.fit_mapping(planted, exclude=held_out)

    def scores(link_weight):
        entries = mapping.translate("e0", top=200, link_weight=link_weight)
        return entries.set_index("translation")["score"]

    gain = scores(0.25) - scores(0)
    assert gain["f100"] == pytest.approx(0.25, abs=1e-5)
    assert gain.drop("f100").abs().max() < 1e-5
    assert il.evaluate(mapping, held_out, protocol="independent", link_weight=9).p1 == 75


def test_each_sense_follows_its_own_links(mapping):
    senses = mapping.anchors.splits.table
    entries = mapping.translate(senses["word"].unique(), top=1, link_weight=99)
    both = entries.merge(senses, on=["word", "sense"], suffixes=("", "_linked"))
    assert len(both) >= 4
    assert both["translation"].equals(both["translation_linked"])


def test_test_words_touch_neither_the_fit_nor_the_normalization(planted, held_out):
    before = il.fit_mapping(planted, exclude=held_out)
    planted.words.x[:20] += 5
    after = il.fit_mapping(planted, exclude=held_out)
    assert np.array_equal(before.matrix, after.matrix)


def test_a_seed_dictionary_keeps_only_the_anchors_that_it_confirms(planted, held_out):
    mapping = il.fit_mapping(planted, dictionary=held_out)
    assert mapping.fitted == {f"e{number}" for number in range(5, 20)}


def test_too_few_anchors_are_refused(planted):
    with pytest.raises(il.InputError, match="found 3 anchors.*lower min_count"):
        il.fit_mapping(replace(planted, words=planted.words[:3]))


def test_a_zero_vector_is_named(planted):
    planted.words.x[7] = 0
    with pytest.raises(il.InputError, match="'e7' is zero or NaN"):
        il.fit_mapping(planted)


@pytest.mark.slow
def test_fitting_loading_and_scoring_load_neither_torch_nor_numba(planted, tmp_path):
    planted.save(tmp_path / "anchors")
    program = """
import sys
import isolingua as il

il.fit_mapping(il.load_anchors("anchors"), exclude=["e9"], method="refined").save("mapping")
mapping = il.load_mapping("mapping")
print(il.evaluate(mapping, {"e9": "f9"}).p1, mapping.translate("e9")["translation"][0])
print([name for name in ("torch", "numba", "transformers") if name in sys.modules])
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert output.split("\n")[:2] == ["100.0 f9", "[]"]
