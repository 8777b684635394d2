import pytest
from hypothesis import given
from hypothesis import strategies as st

import isolingua as il

CORPUS = il.read_parallel(["a b c", "d"], ["x y", "z"])


@pytest.mark.parametrize("text", ["0-0 2p1 1?1\n0-0\n", "1-1 3p2 2?2\r\n1-1"])
def test_all_spellings_and_both_bases(write, text):
    links = il.read_links(write("links", text), CORPUS)
    assert list(links) == [[(0, 0), (2, 1), (1, 1)], [(0, 0)]]
    assert links.sure.tolist() == [True, False, False, True]
    assert list(links.one_to_one()) == [[(0, 0)], [(0, 0)]]


def test_links_keep_the_languages_by_which_their_words_were_counted(write, recwarn):
    corpus = il.read_parallel(write("text", "bring it now ||| porta'l ara"), languages=("en", "ca"))
    links = il.read_links(write("links", "0-0 1-1 2-2"), corpus, tokenizer="icu")
    assert links.languages == ("en", "ca")
    assert not il.check_links(corpus, links)
    assert not recwarn


@pytest.mark.parametrize(
    "text, cause",
    [
        ("0-0\n0-1\n", "line 2: link 0-1 is out of range"),
        ("0-0 x\n\n", "line 1: 'x' is not i-j"),
        ("0-0\n", "has 1 lines but the corpus has 2"),
        ("1-1\n\n", "from 0 or from 1"),
    ],
)
def test_faults_are_named(write, text, cause):
    with pytest.raises(il.InputError, match=cause):
        il.read_links(write("links", text), CORPUS)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1)), unique=True))
def test_written_links_read_back(write, cells):
    text = " ".join(f"{i}-{j}" for i, j in cells)
    assert list(il.read_links(write("links", f"{text}\n\n"), CORPUS, base=0).lines()) == [text, ""]


def test_naacl_links(cases, write):
    links = il.read_links(cases / "gold.naacl", il.read_parallel(cases / "gold.src-tgt"))
    assert list(links) == [[(0, 0), (1, 1), (2, 2)]]
    assert links.sure.tolist() == [True, True, False]
    unordered = write("links", "2 1 1\n1 0 2 S\n1 3 1 P 0.5\n")
    assert list(il.read_links(unordered, CORPUS)) == [[(2, 0)], [(0, 0)]]
    with pytest.raises(il.InputError, match="line 2: these NAACL links are for pair 9"):
        il.read_links(write("links", "1 1 1 S\n9 1 1 S\n"), CORPUS)


def test_giza_links_in_either_direction(cases, write):
    links = il.read_links(cases / "gold.A3.final", il.read_parallel(cases / "gold.src-tgt"))
    assert list(links) == [[(0, 0), (1, 1), (2, 2)]]
    text = (
        "# Sentence pair (1)\na b c\nNULL ({ 2 }) x ({ 3 }) y ({ 1 })\n"
        "# Sentence pair (2)\nd\nNULL ({ }) z ({ 1 })\n"
    )
    assert list(il.read_links(write("links", text), CORPUS)) == [[(0, 1), (2, 0)], [(0, 0)]]


def test_the_corpus_must_be_one(write):
    with pytest.raises(il.InputError, match="`corpus` must be the Corpus"):
        il.read_links(write("links", "0-0"), "corpus.txt")


def test_links_show_whether_their_aligner_split_at_a_no_break_space(write):
    corpus = il.read_parallel(["20 euros ."], ["20\xa0euros ."])
    assert il.read_links(write("links", "0-0 1-0 2-1"), corpus)[0] == [(0, 0), (1, 0), (2, 1)]
    with pytest.raises(il.InputError, match="no-break space"):
        il.read_links(write("links", "0-0 1-1 2-2"), corpus)
