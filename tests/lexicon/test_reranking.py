"""The tiny encoders are random, so the vectors' guesses are as bad as can be."""

import numpy as np
import pandas as pd
import pytest

import isolingua as il

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lexicon(corpus, mapping):
    return il.build_lexicon(corpus, ("en", "de"), mapping=mapping)


def test_the_table_has_the_columns_of_both(lexicon, sample_lexicon):
    assert set(lexicon.table) == {*sample_lexicon.table, "sense", "score", "word_links", "encoded"}
    assert set(lexicon.table["word"]) == set(sample_lexicon.table["word"])
    assert lexicon.table.drop(columns="score").notna().all(axis=None)
    assert not lexicon.table.duplicated(["word", "sense", "translation"]).any()


def test_a_guess_never_overrides_good_links(corpus, mapping, sample_lexicon):
    table = il.build_lexicon(corpus, ("en", "de"), mapping=mapping, link_weight=0.01).table
    firsts = table[table["rank"] == 1].drop_duplicates("word", keep=False).set_index("word")
    sure = sample_lexicon.table.query("rank == 1 and links > 0").set_index("word")["translation"]
    words = sure.index.intersection(firsts.index)
    assert firsts["translation"][words].tolist() == sure[words].tolist()


def test_no_test_word_is_scored_by_a_map_that_was_fitted_on_it(corpus, anchors, mapping, gold):
    lexicon = il.build_lexicon(corpus, ("en", "de"), words=list(gold))
    leaky = lexicon.with_mapping(il.fit_mapping(anchors), link_weight=0)
    fair = lexicon.with_mapping(mapping, link_weight=0)
    assert not leaky.table["translation"].equals(fair.table["translation"])
    assert leaky.evaluate(gold).answers.equals(fair.evaluate(gold).answers)


def test_a_guess_is_marked(lexicon):
    guesses = lexicon.table[~lexicon.table["attested"]]
    assert len(guesses)
    assert (guesses[["links", "confidence"]] == 0).all(axis=None)
    assert set(guesses["example_source"]) == {""}


def test_without_link_weight_the_vectors_decide(corpus, mapping):
    table = il.build_lexicon(corpus, ("en", "de"), mapping=mapping, link_weight=0, top=1).table
    words, scores = mapping.index().search(mapping.map_source(mapping.pairs.x), 1)
    nearest = mapping.pairs.table.assign(translation=words[:, 0], score=scores[:, 0])
    both = table.merge(nearest, on=["word", "sense"])
    assert len(both) > 100
    assert both["translation_x"].tolist() == both["translation_y"].tolist()
    assert both["score_x"].tolist() == pytest.approx(both["score_y"].tolist(), abs=1e-4)


def test_each_sense_has_its_rows(lexicon):
    split = lexicon.table[lexicon.table["sense"] == 2]
    assert len(split)
    assert set(split["rank"]) == {1, 2, 3}


def test_a_word_outside_the_text_is_guessed(lexicon):
    rows = lexicon.translate("zebra")
    assert rows["rank"].tolist() == [1, 2, 3]
    assert not rows["attested"].any()


def test_a_word_in_context_keeps_its_attested_translations(corpus, mapping):
    lexicon = il.build_lexicon(corpus, ("en", "de"), mapping=mapping, link_weight=5)
    here = lexicon.translate("house", "The house is old.")
    there = lexicon.translate("house", "We sold our house.")
    assert "haus" in set(here["translation"])
    assert here["score"].tolist() != there["score"].tolist()


def test_grouping_merges_the_senses(lexicon):
    table = lexicon.by_base_form().table
    assert "sense" not in table
    assert not table.duplicated(["word", "translation"]).any()


def test_a_mapping_can_be_added_later(lexicon, sample_lexicon, mapping):
    assert sample_lexicon.with_mapping(mapping).table.equals(lexicon.table)
    with pytest.raises(il.InputError, match="link_weight must be 0 or more"):
        sample_lexicon.with_mapping(mapping, float("nan"))


def test_static_vectors_answer_for_their_own_words(french_lexicon):
    english = [*(f"word{number}" for number in range(40)), "house", "zebra"]
    french = [*english[:40], "maison", "zèbre"]
    x = np.random.default_rng(0).normal(size=(len(english), 8)).astype(np.float32)
    mapping = il.map_vectors(il.Vectors(english, x), il.Vectors(french, x[:, ::-1].copy()))
    lexicon = french_lexicon.with_mapping(mapping)
    with pytest.warns(il.InputWarning, match="'walrus'"):
        rows = lexicon.translate(["house", "zebra", "walrus"], top=1)
    assert rows["translation"].tolist() == ["maison", "zèbre"]
    assert rows["attested"].tolist() == [True, False]


def test_a_reranked_lexicon_is_read_back_whole(lexicon, tmp_path):
    lexicon.save(tmp_path / "lexicon.tsv")
    loaded = il.load_lexicon(tmp_path / "lexicon.tsv")
    pd.testing.assert_frame_equal(loaded.table, lexicon.table, check_dtype=False)
