import pytest
from hypothesis import given
from hypothesis import strategies as st

import isolingua as il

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
