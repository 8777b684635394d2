import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group

import isolingua as il
from isolingua.io import store
from isolingua.lexicon.from_mapping import lexicon
from isolingua.spaces.anchors import Anchors, Pairs
from isolingua.spaces.context import from_monolingual, in_context, sentence_vectors
from isolingua.spaces.mapping import METHODS
from isolingua.spaces.static import input_embeddings, static_anchors, train_fasttext
from isolingua.text.vectors import Vectors

TEST = {f"e{n}": f"f{n}" for n in range(20)}


@pytest.fixture
def planted():
    """A perfect rotation, in which the aligner has misnamed the first five words' targets."""
    x = np.random.default_rng(0).normal(size=(200, 16)).astype(np.float32)
    y = (x @ ortho_group.rvs(16, random_state=0)).astype(np.float32)
    labels = [f"f{n + 100 * (n < 5)}" for n in range(200)]
    table = pd.DataFrame({"word": [f"e{n}" for n in range(200)], "sense": 1, "translation": labels})
    table = table.assign(links=5, encoded=5)
    settings = {
        "source_model": "a",
        "target_model": "b",
        "disjoint": False,
        "subwords": False,
        "quota": 5,
    }
    targets = Vectors([f"f{n}" for n in range(200)], y)
    return Anchors(
        Pairs(table, x, y), None, targets, table[["word", "translation", "links"]], settings, {}
    )


@pytest.mark.parametrize("method", METHODS)
def test_every_method_solves_a_planted_rotation_and_survives_saving(planted, method, tmp_path):
    il.fit_mapping(planted, exclude=TEST, method=method).save(tmp_path / "map")
    result = il.evaluate(il.load_mapping(tmp_path / "map"), TEST, protocol="independent")
    assert (result.p1, result.control, result.copy, result.queries) == (100, 75, 0, 20)
    assert method in result.signature and result.low == pytest.approx(83.89, abs=0.01)


def test_a_perfect_map_scores_as_the_aligner_under_the_linked_protocol(planted):
    mapping = il.fit_mapping(planted, exclude=TEST)
    result = il.evaluate(mapping, TEST | {"absent": "f9"})
    assert (result.queries, result.coverage) == (15, pytest.approx(100 * 15 / 21))
    fixed = il.evaluate(mapping, TEST | {"absent": "f9"}, queries=[*TEST, "absent"])
    assert fixed.p1 == fixed.control == pytest.approx(100 * 15 / 21)


def test_the_link_weight_is_added_to_the_linked_candidate(planted):
    mapping = il.fit_mapping(planted, exclude=TEST)
    plain, mixed = (lexicon(mapping, 200, w).set_index(["word", "translation"]) for w in (0, 0.25))
    gap = (mixed["score"] - plain["score"])["e0"]
    assert gap["f100"] == pytest.approx(0.25, abs=1e-5) and abs(gap.drop("f100")).max() < 1e-5
    assert il.evaluate(mapping, TEST, protocol="independent", link_weight=9).p1 == 75


def test_test_words_touch_neither_the_fit_nor_the_normalization(planted):
    first = il.fit_mapping(planted, exclude=TEST)
    planted.words.x[:20] += 5
    second = il.fit_mapping(planted, exclude=TEST)
    assert np.array_equal(first.matrix, second.matrix)
    with pytest.warns(il.InputWarning, match="15 of the 15 queries were in the fit"):
        il.evaluate(il.fit_mapping(planted), TEST)


def test_a_seed_dictionary_keeps_only_the_anchors_that_it_confirms(planted):
    with pytest.warns(il.InputWarning, match="only 15 anchors"):
        assert il.fit_mapping(planted, dictionary=TEST).fitted == set(list(TEST)[5:])
    with pytest.raises(il.InputError, match="found 3 anchors.*lower min_count"):
        il.fit_mapping(replace(planted, words=planted.words[:3]))


def test_a_zero_vector_is_named(planted):
    planted.words.x[7] = 0
    with pytest.raises(il.InputError, match="'e7' is zero or NaN"):
        il.fit_mapping(planted)


def test_translation_in_context_uses_that_sentence_even_a_long_one(mapping):
    sentences = ["The bread was old and hard.", "the river " * 200 + "is hard to see"]
    short, long = (mapping.translate("Hard", context=text) for text in sentences)
    assert len(short) == len(long) == 5 and short["score"].is_monotonic_decreasing
    assert not np.allclose(short["score"], long["score"])
    with pytest.raises(il.InputError, match="'soft' is not a word of"):
        mapping.translate("soft", context=sentences[0])
    with pytest.raises(il.InputError, match="has no anchor"):
        mapping.translate("zyx")


def test_monolingual_and_sentence_vectors_are_means_of_words_in_context(mapping):
    encoder, sentences = mapping.source_encoder, ["old river", "the river", "42"]
    v = in_context(encoder, ["old", "river", "river"], [sentences[0], *sentences[:2]])
    assert np.allclose(from_monolingual(encoder, ["river", "zyx"], sentences).array, v[1:].mean(0))
    whole = sentence_vectors(encoder, sentences)
    assert np.allclose(whole[0], v[:2].mean(0)) and np.isnan(whole[2]).all()


def test_saved_anchors_and_mappings_come_back_whole(anchors, mapping, gold, tmp_path):
    anchors.save(tmp_path / "anchors")
    mapping.save(tmp_path / "mapping")
    back, loaded = il.load_anchors(tmp_path / "anchors"), il.load_mapping(tmp_path / "mapping")
    assert (
        back.at("sense").table.equals(anchors.at("sense").table) and back.report == anchors.report
    )
    assert il.evaluate(loaded, gold).row() == il.evaluate(mapping, gold).row()
    with pytest.raises(il.InputError, match=r"use load_anchors\(\)"):
        il.load_mapping(tmp_path / "anchors")


def test_pickles_and_later_formats_are_refused(mapping, write, tmp_path, monkeypatch):
    np.savez(tmp_path / "objects.npz", header=np.array([{}], dtype=object))
    for path in (write("plain", pickle.dumps({})), tmp_path / "objects.npz"):
        with pytest.raises(il.InputError, match="not an isolingua mapping"):
            il.load_mapping(path)
    with monkeypatch.context() as patch:
        patch.setitem(store.FORMAT_VERSIONS, "mapping", 99)
        mapping.save(tmp_path / "later")
    with pytest.raises(il.InputError, match="format version 99.*upgrade"):
        il.load_mapping(tmp_path / "later")


def test_static_vectors_take_the_place_of_the_anchors_that_they_cover(planted):
    source = Vectors(planted.words.table["word"].tolist()[1:], 2 * planted.words.x[1:])
    static = static_anchors(planted, source, planted.targets, "static")
    assert len(static.words) == 199 and np.array_equal(static.words.x, source.array)
    assert np.array_equal(static.words.y[0], planted.targets.of(["f101"])[0])


def test_input_embeddings_are_the_tables_rows_in_the_usual_case(berts):
    from transformers import AutoModel, AutoTokenizer

    row = AutoTokenizer.from_pretrained(berts[1]).vocab["Haus"]
    table = AutoModel.from_pretrained(berts[1]).embeddings.word_embeddings.weight.detach()
    found = input_embeddings(berts[1], ["haus"], ["Haus Haus haus"])
    assert np.allclose(found.array[0], table[row], atol=1e-4)


def test_fasttext_is_gensims():
    from gensim.models import FastText

    from isolingua.spaces.static import FASTTEXT

    theirs = FastText([["a", "river", "."]] * 5, seed=3, workers=1, **FASTTEXT).wv
    assert np.array_equal(train_fasttext(["A river."] * 5, 3).of(["river"])[0], theirs["river"])


def test_each_sense_follows_its_own_links(mapping):
    entries = lexicon(mapping, top=1, link_weight=99).merge(
        mapping.anchors.splits.table, on=["word", "sense"]
    )
    assert len(entries) >= 4 and entries["translation_x"].equals(entries["translation_y"])


def test_files_of_format_version_1_still_open():
    folder = Path(__file__).with_name("format-1")
    mapping, anchors = (
        il.load_mapping(folder / "mapping.npz"),
        il.load_anchors(folder / "anchors.npz"),
    )
    assert mapping.translate("e3", top=1).to_dict("list")["translation"] == ["f3", "f4"]
    assert (len(anchors.words), len(anchors.at("sense")), anchors.report) == (20, 21, {"pairs": 9})
