import pandas as pd
import pytest

import isolingua as il


def test_words_are_looked_up_in_order_and_in_any_case(french_lexicon):
    rows = french_lexicon.translate(["Prime  Minister", "HOUSE", "bridges"], top=1)
    assert rows["translation"].tolist() == ["premier ministre", "maison", "pont"]


def test_a_word_with_no_entry_is_named(french_lexicon):
    with pytest.warns(il.InputWarning, match="1 of 2 words.*'zebra'"):
        rows = french_lexicon.translate(["zebra", "house"], top=1)
    assert rows["word"].tolist() == ["house"]


def test_a_table_edited_in_place_is_looked_up_as_it_stands(french_lexicon):
    lexicon = il.Lexicon(french_lexicon.table.copy(), french_lexicon.languages)
    assert lexicon.translate("house", top=1)["translation"].tolist() == ["maison"]
    lexicon.table.drop(lexicon.table.index[0], inplace=True)
    lexicon.table.loc[lexicon.table["word"] == "house", "word"] = "home"
    assert lexicon.translate("Home", top=1)["translation"].tolist() == ["maison"]


def test_the_other_direction(french_lexicon):
    assert french_lexicon.reversed().languages == ("fr", "en")
    assert french_lexicon.translate("Maison", reverse=True)["translation"][0] == "house"
    assert french_lexicon.reversed().reversed().table.equals(french_lexicon.table)


def test_filters_hold_in_both_directions(french_lexicon):
    assert {"the", "12"} <= set(french_lexicon.table["word"])
    lexicon = french_lexicon.filter(0.6, function_words=False, numbers=False, terms=False)
    for table in (lexicon.table, lexicon.reversed().table):
        assert set(table["kind"]) == {"word"}
        assert table["confidence"].min() >= 0.6
        assert {"the", "le", "12"}.isdisjoint(table["word"])


@pytest.mark.slow
def test_rare_words_and_lower_ranks_can_be_left_out(sample_lexicon):
    table = sample_lexicon.filter(min_count=5, top=1).table
    assert table["word_count"].min() == 5
    assert table["word"].is_unique


def test_grouping_by_base_form_sums_the_inflections(french_lexicon):
    grouped = french_lexicon.by_base_form()
    entry = grouped.translate("house").iloc[0]
    assert entry[["translation", "links", "word_count", "rank"]].tolist() == ["maison", 40, 40, 1]
    assert "houses" not in set(grouped.table["word"])
    assert "premier ministre" in set(grouped.table["translation"])


def test_grouping_without_a_language_says_so(french):
    lexicon = il.build_lexicon(il.Corpus(french.source, french.target))
    with pytest.warns(il.InputWarning, match="not named"):
        assert "houses" in set(lexicon.by_base_form().table["word"])
    assert lexicon.translate("the")["kind"][0] == "function"


def test_evaluate_counts_every_test_word(french_lexicon, write):
    lines = "House\tmaison\nbridge\tpasserelle\nzebra\tzèbre\nprime minister\tPremier ministre\n"
    score = french_lexicon.evaluate(il.read_dictionary(write("test.tsv", lines)))
    assert (score.words, score.answered, score.right) == (4, 3, 2)
    assert (score.accuracy, score.coverage) == (50, 75)
    last = score.curve().iloc[-1]
    assert last["coverage"] == 75
    assert last["precision"] == pytest.approx(score.precision)
    assert score.by_confidence()["right"][0.0] == 2
    assert score.reliability(1)["right"].item() == pytest.approx(2 / 3)


@pytest.mark.slow
def test_confident_answers_are_more_often_right(sample_lexicon, gold):
    score = sample_lexicon.evaluate(gold)
    less_sure, more_sure = score.reliability(2)["right"]
    assert more_sure > less_sure
    assert score.precision > 70


def test_a_dictionary_in_the_other_direction_is_refused(french_lexicon):
    with pytest.raises(il.InputError, match="other direction"):
        french_lexicon.evaluate({"maison": "house", "pont": "bridge"})


def test_saving(french_lexicon, tmp_path):
    french_lexicon.save(tmp_path / "lexicon.tsv")
    saved = pd.read_csv(tmp_path / "lexicon.tsv", sep="\t")
    assert saved["translation"].tolist() == french_lexicon.table["translation"].tolist()
    french_lexicon.save(tmp_path / "lexicon.tbx")
    assert 'lang="fr"' in (tmp_path / "lexicon.tbx").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda lexicon: lexicon.translate(3), "must be a string or a list"),
        (lambda lexicon: lexicon.translate("house", "A house."), "needs a mapping"),
        (lambda lexicon: lexicon.translate("house", top=0), "top must be 1 or more"),
        (lambda lexicon: lexicon.filter(80), "from 0 to 1"),
        (lambda lexicon: lexicon.evaluate({}), "empty"),
        (lambda lexicon: lexicon.evaluate({"house": 1}), "must map words"),
        (lambda lexicon: lexicon.evaluate("test.txt"), "must be a dict"),
    ],
)
def test_bad_arguments_are_refused(french_lexicon, call, message):
    with pytest.raises(il.InputError, match=message):
        call(french_lexicon)
