import random

import numpy as np
import pytest

import isolingua as il
from isolingua.text import checks
from isolingua.text.screening import screen_corpus

pytestmark = pytest.mark.filterwarnings("error")

NAMES = ["Bank of America", "The Lord of the Rings", "COVID-19", "1,200", "OK", "www.example.org/a"]


def sides(language="de", size=600):
    corpus = il.load_corpus("sample", "en", language, limit=size)
    return list(corpus.source), list(corpus.target)


def left_out(source, target, tokenizer="icu", languages=None):
    screening = screen_corpus(il.Corpus(source, target), tokenizer, languages)
    assert sum(screening.left_out.values()) == np.count_nonzero(~screening.kept)
    return np.flatnonzero(~screening.kept).tolist(), screening.left_out


@pytest.mark.parametrize("language", ["de", "nl", "ar"])
def test_the_sample_loses_nothing(language):
    assert left_out(*sides(language, None), languages=("en", language)) == ([], {})


@pytest.mark.parametrize("size", [0, 1, 5])
def test_a_tiny_corpus_loses_nothing(size):
    source, target = sides()
    assert left_out(source[:size], target[:size], languages=("en", "de")) == ([], {})


def test_the_first_of_equal_pairs_stays_and_blank_rows_are_no_duplicates():
    source = ["a", "", "a", "", "a"]
    target = ["b", "", "b", "", "c"]
    assert left_out(source, target) == ([2], {"duplicates": 1})
    blanked = screen_corpus(il.Corpus(source, target)).blank(il.Corpus(source, target))
    assert blanked == il.Corpus(["a", "", "", "", "a"], ["b", "", "", "", "c"])


def test_many_variants_in_case_and_spacing_are_duplicates():
    source, target = sides()
    source += [line.upper() for line in source[:50]]
    target += [line.replace(" ", "  ") for line in target[:50]]
    assert left_out(source, target) == (list(range(600, 650)), {"duplicates": 50})


@pytest.mark.parametrize("language", ["de", "ar"])
@pytest.mark.parametrize("copy", [str, str.upper, lambda line: f"„{line.replace(' ', '  ')}“"])
def test_copies_go_and_names_stay(language, copy):
    source, target = sides(language, 200)
    target[::20] = map(copy, source[::20])
    lines, counts = left_out(source + NAMES, target + NAMES)
    assert (lines, counts) == (list(range(0, 200, 20)), {"untranslated copies": 10})


def test_near_copies_go():
    source, target = sides()
    target[::10] = [f"Well, {line}" for line in source[::10]]
    lines, _ = left_out(source, target)
    assert set(lines) <= set(range(0, 600, 10))
    assert len(lines) >= 55


def test_a_long_list_of_names_is_no_fault():
    source, target = sides(size=300)
    names = [f"{first} {number}" for first in NAMES[:2] for number in range(200)]
    assert left_out(source + names, target + names, languages=("en", "de")) == ([], {})


@pytest.mark.parametrize("language", ["de", "nl", "ar"])
@pytest.mark.parametrize("lines", [range(40), range(150, 200), range(7, 200, 20), [100]])
def test_swapped_pairs_go_wherever_they_are(language, lines):
    source, target = sides(language, 200)
    for line in lines:
        source[line], target[line] = target[line], source[line]
    assert left_out(source, target) == (list(lines), {"swapped sides": len(lines)})


@pytest.mark.parametrize(("start", "stop", "offset"), [(0, 300, 1), (300, 600, 2), (700, 1000, 1)])
def test_a_slipped_stretch_goes_to_its_ends(start, stop, offset):
    source, target = sides(size=1000)
    target[start:stop] = target[start + offset : stop] + target[start : start + offset]
    lines, counts = left_out(source, target)
    assert set(range(start, stop)) <= set(lines)
    assert list(counts) == ["slipped lines"]
    assert len(lines) < 340


def test_a_slip_is_found_at_its_own_lines_after_duplicates():
    source, target = sides(size=1000)
    target[700:] = target[701:] + target[700:701]
    corpus = il.Corpus(source[:1] * 5000 + source, target[:1] * 5000 + target)
    assert il.check_corpus(corpus)[1].evidence["first_line"] == pytest.approx(5700, abs=20)
    assert not screen_corpus(corpus).kept[5700:].any()


def test_shuffled_text_goes_or_is_refused():
    source, target = sides(size=1000)
    target[600:] = random.Random(0).sample(target[600:], 400)
    lines, counts = left_out(source, target)
    assert set(range(605, 1000)) <= set(lines)
    assert counts["not parallel"] < 430
    with pytest.raises(il.InputError, match=r"of the corpus's 600 distinct pairs.*not parallel"):
        left_out(source[400:], target[400:])


def test_scattered_lines_go_however_they_are_garbled():
    source, target = sides()
    for line in (10, 20, 30):
        target[line] = f"{target[line]} Schön.".encode().decode("latin-1")
        source[line + 1] = source[line + 1].replace(" ", "\ufffd", 1)
        target[line + 2] = target[line + 2].replace(" ", "\ufffd", 1)
    lines = [10, 11, 12, 20, 21, 22, 30, 31, 32]
    assert left_out(source, target) == (lines, {"garbled lines": 9})


def test_one_file_given_twice_is_refused_even_if_it_is_a_word_list():
    words = sorted({word for line in sides()[0] for word in line.split()})
    with pytest.raises(il.InputError, match="given twice"):
        left_out(words, words)


@pytest.mark.parametrize("labels", [("en", "de"), ("en-US", "German"), ("en", "sw"), (None, "de")])
def test_stop_words_show_that_the_languages_are_each_others(labels):
    english, german = sides()
    assert left_out(english, german, languages=labels) == ([], {})
    with pytest.raises(il.InputError, match="other way round"):
        left_out(german, english, languages=labels)


def test_one_language_is_refused_only_where_two_are_named():
    english, _ = sides()
    reworded = [" ".join(["Also", *reversed(line.split())]) for line in english]
    with pytest.raises(il.InputError, match="given as en and de.*one language"):
        left_out(english, reworded, languages=("en", "de"))
    with pytest.warns(il.InputWarning, match="same language"):
        assert left_out(english, reworded, languages=("en", "en")) == ([], {})


def test_the_check_runs_once_for_aligning_and_screening(monkeypatch):
    measured = []
    measure_lines = checks.measure_lines
    monkeypatch.setattr(
        checks, "measure_lines", lambda lines: measured.append(lines) or measure_lines(lines)
    )
    corpus = il.Corpus(*sides(size=77))
    checks.check_before_aligning(corpus, "words")
    screen_corpus(corpus, "words")
    assert len(measured) == 2
    corpus.target[5] = corpus.target[4]
    corpus.source[5] = corpus.source[4]
    assert screen_corpus(corpus, "words").left_out == {"duplicates": 1}
