import pytest
from hypothesis import given
from hypothesis import strategies as st

import isolingua as il
from isolingua.text.dictionary import as_dictionary

ENTRIES = {"house": {"haus", "heim"}, "cat": {"katze"}}


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.txt", "house haus\nhouse heim\ncat katze\n"),
        ("a.txt", "House\tHaus\r\n\r\nhouse\theim\r\ncat\tKatze"),
        ("a.txt", "house haus 0.9\nhouse heim 0.1\ncat  katze 1\n"),
        ("a.tsv", "source\ttarget\tnote\nhouse\thaus\ta noun\nhouse\theim\t\ncat\tkatze\tx\n"),
        ("a.csv", "house;haus\nhouse;heim\ncat;katze\n"),
    ],
)
def test_usual_forms(write, name, text):
    assert dict(il.read_dictionary(write(name, text, "utf-8-sig"))) == ENTRIES


def test_phrases_are_counted_and_reported(write):
    with pytest.warns(il.InputWarning, match="2 phrases, the first on line 2"):
        found = il.read_dictionary(write("a", "cat\tkatze\nice cream\teis\nup\tnach oben\n"))
    assert (list(found), found.phrases) == (["cat"], 2)


def test_a_word_alone_is_an_error_with_its_line(write):
    with pytest.raises(il.InputError, match="a, line 2: needs a word and its translation"):
        il.read_dictionary(write("a", "cat katze\ndog\n"))


words = st.text("abcäöšж", min_size=1)


@given(st.dictionaries(words, st.sets(words, min_size=1), min_size=1), st.sampled_from(" \t"))
def test_any_entries_survive(write, entries, separator):
    lines = [f"{word}{separator}{other}\n" for word in entries for other in entries[word]]
    assert dict(il.read_dictionary(write("a", "".join(lines)))) == entries


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name, text",
    [
        *[
            ("a.txt", f"house{mark}haus\nhouse{mark}heim\ncat{mark}katze\n")
            for mark in (" = ", "=", " - ", " – ", " ||| ", " :: ", " -> ", ": ", ",", ";", "\t=\t")
        ],
        ("a.txt", 'house\t"Haus, Heim"\ncat\t\x1b[32mKatze\x1b[0m\n'),
        ("a.txt", "# my words\nhouse Haus, Heim\ncat Katze\n"),
        ("a.txt", "house haus/heim noun\ncat katze n.\n"),
        ("a.txt", "house\t\tHaus {n}; Heim {n}\ncat\t\t\tKatze {f}\n"),
        ("a.csv", "translation,word\nhaus,house\nheim,house\nkatze,cat\n"),
        ("a.csv", 'Glossary,,\nNo.,Englisch,Deutsch\n1,house,"Haus, Heim"\n2,cat,Katze\n'),
        ("a.csv", "lemma,pos,gloss\nhouse,n,Haus|Heim\ncat,n,Katze\n"),
        ("a.jsonl", '{"en": "house", "de": "Haus, Heim"}\n{"en": "cat", "de": "Katze"}\n'),
    ],
)
def test_typed_and_exported_forms(write, name, text):
    assert dict(il.read_dictionary(write(name, text))) == ENTRIES


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name, entries",
    [
        ("glossary-with-ids.csv", {"ferry": {"fähre"}, "fence": {"zaun"}}),
        ("glossary-header.csv", {"ferry": {"fähre"}}),
        ("dictionary-equals.txt", {"house": {"haus"}, "door": {"tür"}}),
        (
            "dictionary-lists.txt",
            {"house": {"haus", "heim"}, "door": {"tür", "tor"}, "car": {"auto", "wagen"}},
        ),
    ],
)
def test_glossaries(cases, name, entries):
    assert dict(il.read_dictionary(cases / name)) == entries


@pytest.mark.parametrize("name", ["glossary-with-ids.csv", "glossary-header.csv"])
def test_languages_give_the_direction(cases, name):
    assert il.read_dictionary(cases / name, languages=("de", "en"))["fähre"] == {"ferry"}
    assert il.read_dictionary(cases / name).languages == ("en", "de")


@pytest.mark.parametrize(
    "name, phrase", [("dictionary-articles.txt", "house"), ("dictionary-articles.csv", "the house")]
)
def test_articles_make_phrases(cases, name, phrase):
    with pytest.warns(il.InputWarning, match="2 phrases"):
        found = il.read_dictionary(cases / name)
    assert dict(found) == {}
    assert found.phrase_entries[phrase] == {"das haus"}


def test_phrases_without_a_separator_are_not_split_by_guess(write):
    with pytest.warns(il.InputWarning, match="1 phrases, the first on line 2"):
        found = il.read_dictionary(write("a", "cat katze\nice cream eis\n"))
    assert found.phrase_entries == {}
    with pytest.raises(il.InputError, match="line 1: has several words.*`columns`"):
        il.read_dictionary(write("b", "ice cream eis\nup nach oben\n"))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "word, translation",
    [
        ("english", "englisch"),
        ("word", "wort"),
        ("cat", "kat"),
        ("kph", "km/h"),
        ("and/or", "und/oder"),
        ("thousand", "1,000x"),
        ("#fff", "#fff"),
        ("-", "-"),
    ],
)
def test_entries_that_look_like_headers_lists_or_comments(write, word, translation):
    found = il.read_dictionary(write("a", f"{word} {translation}\ndog hund\nday tag\n"))
    assert found[word] == {translation}


@pytest.mark.parametrize(
    "text, columns",
    [
        ("lfd,vorne,hinten\n1,house,Haus\n2,cat,Katze\n", ("vorne", "hinten")),
        ("house,noun,Haus\ncat,noun,Katze\n", (0, 2)),
        ("en,de,house,Haus\nen,de,cat,Katze\nen,de,cat,Katze\n", (2, 3)),
    ],
)
def test_columns_settle_what_is_not_understood(write, text, columns):
    path = write("a.csv", text)
    with pytest.raises(il.InputError, match="`columns`"):
        il.read_dictionary(path)
    assert dict(il.read_dictionary(path, columns=columns)) == {"house": {"haus"}, "cat": {"katze"}}


def test_a_separator_is_never_a_translation(write):
    found = il.read_dictionary(write("a", "one = 1\ntwo = zwei\nthree = drei\n"))
    assert found["one"] == {"1"}


def test_an_error_page_is_no_dictionary(cases):
    with pytest.raises(il.InputError, match="error page"):
        il.read_dictionary(cases / "error-page.txt")


def test_options_reach_dictionaries(write, workbook):
    assert il.read_dictionary(write("a", "door Tür", "cp1252"), encoding="cp1252")["door"] == {
        "tür"
    }
    assert list(il.read_dictionary(workbook([["x", "y"], ["a", "b"]]), header=True)) == ["a"]
    assert list(il.read_dictionary(write("b", "Işık light"), languages=("tr", "en"))) == ["ışık"]


def test_a_plain_mapping_must_hold_strings():
    with pytest.raises(il.InputError, match="not 'a' to 1"):
        as_dictionary({"a": 1})


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, rows, word, phrase",
    [
        ("f_en-fr_XX.csv", 306, ("aids", "sida"), ("1918 flu", "grippe de 1918")),
        ("g_en_fr-FR.csv", 335, ("contagious", "contagieux"), ("face mask", "masque")),
    ],
)
def test_the_tico19_term_lists(mirror, name, rows, word, phrase):
    with pytest.warns(il.InputWarning, match="phrases"):
        found = il.read_dictionary(next(mirror.glob(f"tico-19/*/*/data/terminologies/{name}")))
    assert found.languages in [("en", "fr"), ("en", "fr-FR")]
    assert word[1] in found[word[0]]
    assert phrase[1] in found.phrase_entries[phrase[0]]
    assert rows - 5 <= sum(map(len, found.values())) + found.phrases <= rows  # a few are repeated


def test_a_term_that_is_not_yet_translated_is_counted(write):
    path = write("a.csv", "en,de,fr\ncat,Katze,chat\ndog,,chien\n")
    with pytest.warns(il.InputWarning, match="1 rows that lack a side, the first on line 3"):
        assert list(il.read_dictionary(path, languages=("en", "de"))) == ["cat"]
