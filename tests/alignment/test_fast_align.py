import numpy as np
import pytest

import isolingua as il
from isolingua.alignment.symmetrization import symmetrize_links
from isolingua.compute.cache import digest


@pytest.mark.slow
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
    links = il.align(corpus, method, method="fast_align", tokenizer="spaces")
    original = il.read_links(folder / f"{method}.links", corpus)
    assert il.alignment_error(links, original).aer < 0.01
    assert links.tensions == pytest.approx(tensions, abs=0.01)


def test_it_intersects_by_default(corpus, links):
    assert list(links) == list(il.align(corpus, "intersect", method="fast_align"))
    assert set(links.tensions) == {"forward", "reverse"}


def test_reverse_is_forward_with_the_sides_swapped(corpus):
    swapped = il.align(il.Corpus(corpus.target, corpus.source), "forward", method="fast_align")
    reverse = il.align(corpus, "reverse", method="fast_align")
    assert np.array_equal(reverse.source, swapped.target)
    assert np.array_equal(reverse.target, swapped.source)


def test_growing_takes_neighbours_and_then_links_of_free_words(write):
    corpus = il.read_parallel(["a b c d e"], ["v w x y z"])
    forward = il.read_links(write("forward", "0-0 0-1 4-3 0-4"), corpus)
    reverse = il.read_links(write("reverse", "0-0 2-3"), corpus)
    assert symmetrize_links(forward, reverse, "grow-diag-final-and")[0] == [(0, 0), (0, 1), (4, 3)]


def test_the_released_cache_key_is_kept(empty_cache):
    corpus = il.read_parallel(["a b", "a"], ["x y", "x"])
    il.cached_align(corpus, "union", method="fast_align")
    key = digest(1, ["a b", "a"], ["x y", "x"], "union")
    assert [path.stem for path in empty_cache.glob("links/*.npz")] == [key]
