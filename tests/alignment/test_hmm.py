import subprocess
import sys

import numba
import numpy as np
import pytest

import isolingua as il
from isolingua.alignment import hmm
from isolingua.alignment.spelling import count_bits, romanized, signatures
from isolingua.datasets.corpora import load_corpus
from isolingua.datasets.gold_links import load_gold_links


def shared_bigrams(first, second):
    rows = signatures([romanized(first), romanized(second)])
    return sum(count_bits(part) for part in rows[0] & rows[1])


def test_spelling_is_compared_across_scripts():
    assert shared_bigrams("philosophy", "философия") >= 7
    assert shared_bigrams("2024", "٢٠٢٤") == 4
    assert shared_bigrams("house", "дом") == 0


def test_a_word_has_the_same_signature_in_a_large_vocabulary():
    words = [f"word{number}" for number in range(10_000)]
    assert np.array_equal(signatures(words)[::999], signatures(words[::999]))


def test_new_words_are_placed_by_spelling(corpus):
    aligner = il.train_aligner(corpus, "hmm")
    names = il.read_parallel(["Tbilisi Nairobi 1987"], ["1987 Найроби Тбилиси"])
    assert aligner.align(names)[0] == [(0, 2), (1, 1), (2, 0)]


def test_new_words_are_placed_by_their_stems():
    rows = [("horse", "Pferd"), ("woman", "Frau"), ("flower", "Blume"), ("tree", "Baum")]
    rows += [("horse flower", "Blume Pferd"), ("tree woman", "Baum Frau")]
    aligner = il.train_aligner(il.read_parallel(rows * 3), "hmm")
    new = il.read_parallel(["horses flowers"] * 2, ["Pferde Blumen", "Blumen Pferde"])
    assert list(aligner.align(new)) == [[(0, 0), (1, 1)], [(0, 1), (1, 0)]]


def test_case_is_ignored_even_when_split_on_spaces(corpus):
    lower = il.read_parallel([line.lower() for line in corpus.source], corpus.target)
    expected = il.align(corpus, method="hmm", tokenizer="spaces")
    assert list(il.align(lower, method="hmm", tokenizer="spaces")) == list(expected)


def cipher(pairs, length, words):
    """A language of Zipfian words, and one that spells them differently and puts them backwards."""
    random = np.random.default_rng(0)
    frequencies = 1 / np.arange(10, words + 10)
    ids = random.choice(words, (pairs, length), p=frequencies / frequencies.sum())
    letters = str.maketrans("0123456789", "abdefgklmn")
    source = [" ".join(map(str, row)) for row in ids]
    target = [" ".join(map(str, row[::-1])).translate(letters) for row in ids]
    return il.read_parallel(source, target)


def test_it_learns_another_word_order_from_a_sample_with_no_help_from_spelling(monkeypatch):
    monkeypatch.setattr(hmm, "WARM_UP_CELLS", 40_000)
    links = il.align(cipher(1500, 10, 300), method="hmm")
    assert len(links.pair) > 0.98 * 15_000
    assert np.mean(links.source + links.target == 9) > 0.99


def test_many_blocks_give_the_same_bits_on_any_number_of_threads(corpus, monkeypatch):
    monkeypatch.setattr(hmm, "BLOCK_CELLS", (5000, 5000))
    monkeypatch.setattr(hmm, "WARM_UP_CELLS", 30_000)
    found = []
    for threads in (1, 5):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        found.append(il.align(corpus, method="hmm", threshold=0.01))
    assert list(found[0]) == list(found[1])
    assert np.array_equal(found[0].scores, found[1].scores)


@pytest.mark.slow
def test_freshly_compiled_and_cached_loops_give_the_same_bits(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    program = (
        "import isolingua as il;"
        "corpus = il.load_corpus(['sample'], 'en', 'de');"
        "print(il.align(corpus, method='hmm').scores.tobytes().hex())"
    )
    fresh = subprocess.check_output([sys.executable, "-c", program])
    cached = subprocess.check_output([sys.executable, "-c", program])
    assert len(fresh) > 1000
    assert fresh == cached


@pytest.mark.slow
def test_a_pair_of_a_thousand_words_is_aligned_to_its_end():
    short = cipher(1500, 10, 300)
    source = " ".join(short.source[:100])
    target = " ".join(reversed(short.target[:100]))
    corpus = il.read_parallel([source, *short.source], [target, *short.target])
    links = il.align(corpus, method="hmm")[0]
    assert sum(i + j == 999 for i, j in links) > 980


@pytest.mark.slow
@pytest.mark.parametrize(
    "language, limit", [("nl", 0.11), ("es", 0.18), ("hu", 0.34), ("ru", 0.22)]
)
def test_the_error_rate_on_real_links(mirror, language, limit):
    pairs, gold = load_gold_links("xl-wa", "dev", language)
    train = load_corpus(["xl-wa"], "en", language)
    corpus = il.Corpus([*pairs.source, *train.source], [*pairs.target, *train.target])
    links = il.align(corpus, method="hmm", tokenizer="spaces")
    assert il.alignment_error(links, gold).aer < limit
