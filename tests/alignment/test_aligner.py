import numba
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isolingua as il
from isolingua.alignment.aligner import cached_align
from isolingua.alignment.symmetrization import METHODS


@pytest.mark.parametrize(
    "method, tensions",
    [
        ("forward", {"forward": 6.379}),
        ("reverse", {"reverse": 5.867}),
        ("grow-diag-final-and", {"forward": 6.379, "reverse": 5.867}),
    ],
)
def test_links_and_tensions_are_the_original_programs(mirror, method, tensions):
    folder = mirror.parent / "reference"
    if not folder.is_dir():
        pytest.skip("needs fast_align's own links in a folder `reference` beside the mirror")
    corpus = il.read_parallel(folder / "en-nl.txt")
    links = il.align(corpus, method, tokenizer="spaces")
    assert il.alignment_error(links, il.read_links(folder / f"{method}.links", corpus)).aer < 0.01
    assert links.tensions == pytest.approx(tensions, abs=0.01)


def test_words_beat_the_diagonal():
    rows = [("red", "rojo"), ("car", "coche"), ("house", "casa"), ("red car", "coche rojo")]
    assert il.align(il.read_parallel(rows * 3))[3] == [(0, 1), (1, 0)]


def test_the_number_of_threads_and_the_cache_change_nothing(corpus, links, monkeypatch):
    assert list(cached_align(corpus)) == list(cached_align(corpus)) == list(links)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 7)
    again = il.align(corpus)
    assert list(again) == list(links) and again.tensions == links.tensions


def test_a_huge_line_is_cut_with_a_warning():
    corpus = il.read_parallel(["a b", "a " * 100_000], ["x y", "x " * 100_000])
    with pytest.warns(il.InputWarning, match="1 pairs are longer than 1,000 words.*line 2"):
        assert il.align(corpus, "union").target.max() < 1000


sentences = st.lists(st.sampled_from("abcde"), max_size=6).map(" ".join)


@given(st.lists(st.tuples(sentences, sentences), max_size=8))
def test_the_methods_nest_and_stay_in_range(rows):
    corpus = il.read_parallel([("a", "b"), *rows])
    found = {method: il.align(corpus, method) for method in METHODS}
    swapped = il.align(il.read_parallel(corpus.target, corpus.source), "forward")
    for n, (source, target) in enumerate(zip(corpus.source, corpus.target, strict=True)):
        forward, reverse, both, either, grown = (set(found[method][n]) for method in METHODS)
        assert both == forward & reverse and either == forward | reverse and both <= grown <= either
        assert len({j for _, j in forward}) == len(forward)
        assert reverse == {(i, j) for j, i in swapped[n]}
        assert all(i < len(source.split()) and j < len(target.split()) for i, j in either)


def test_error_rate_of_a_worked_example(write):
    corpus = il.read_parallel(["a b c"], ["x y z"])
    links = il.read_links(write("found", "0-0 1-1 2-0"), corpus)
    result = il.alignment_error(links, il.read_links(write("gold", "0-0 1p1 2-2"), corpus))
    assert (result.precision, result.recall, result.aer) == pytest.approx((2 / 3, 1 / 2, 2 / 5))
