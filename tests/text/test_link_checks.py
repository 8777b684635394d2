from dataclasses import replace

import numpy as np
import pytest

import isolingua as il
from isolingua.datasets.corpora import load_corpus
from isolingua.text.corpus import Corpus
from isolingua.text.link_checks import check_links, refuse_mismatched_links
from isolingua.text.links import Links
from isolingua.text.words import TOKENIZERS, split_words, tokenize


@pytest.fixture(scope="module")
def corpus():
    """English, and its words in reverse order and spelled backwards, so the links are known."""
    english = load_corpus(["sample"], "en", "de").source[:300]
    source = [f'Well, "{line}" (No. {1000 + number})' for number, line in enumerate(english)]
    target = [" ".join(map(translated, reversed(line.split()))) for line in source]
    return Corpus(source, target)


def translated(word):
    return word if any(map(str.isdigit, word)) else word[::-1]


def true_links(corpus, tokenizer):
    rows = []
    for pair, line in enumerate(corpus.source):
        right = split_words(corpus.target[pair], tokenizer)
        for i, word in enumerate(split_words(line, tokenizer)):
            if translated(word) in right:
                rows.append((pair, i, right.index(translated(word))))
    pair, source, target = np.array(rows).T
    return Links(pair, source, target, len(corpus), tokenizer)


def read_as(links, corpus, tokenizer):
    """The links under another tokenizer, without those that would be out of range."""
    source_fits = links.source < tokenize(corpus.source, tokenizer).lengths[links.pair]
    target_fits = links.target < tokenize(corpus.target, tokenizer).lengths[links.pair]
    return replace(links.where(source_fits & target_fits), tokenizer=tokenizer)


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_true_links_and_parts_of_them_are_quiet(corpus, tokenizer):
    links = true_links(corpus, tokenizer)
    assert not check_links(corpus, links)
    assert not check_links(corpus, links.one_to_one())
    assert not check_links(corpus, links.where(links.source < 3))
    assert not check_links(corpus, links.where(links.source < 0))


@pytest.mark.parametrize(("made", "read"), [("spaces", "words"), ("words", "spaces")])
def test_links_in_range_but_for_other_words_are_found(corpus, made, read):
    links = read_as(true_links(corpus, made), corpus, read)
    with pytest.raises(il.InputError, match=f'read by tokenizer="{read}", but fit "{made}"'):
        refuse_mismatched_links(corpus, links)


def test_links_out_of_range_are_counted(corpus):
    links = replace(true_links(corpus, "words"), tokenizer="spaces")
    inside = read_as(links, corpus, "spaces")
    evidence = check_links(corpus, links)[0].evidence
    assert evidence == {"count": len(links.pair) - len(inside.pair), "first_line": 1}


def test_links_for_an_unknown_tokenization_leave_numbers_apart(corpus):
    links = true_links(corpus, "words")
    shifted = read_as(replace(links, target=links.target + 2), corpus, "words")
    assert "names and numbers" in check_links(corpus, shifted)[0].message


def test_wrong_arguments_are_input_errors(corpus):
    with pytest.raises(il.InputError, match="`links` must be the Links"):
        check_links(corpus, "0-0")
    with pytest.raises(il.InputError, match="for 300 pairs, but the corpus has 1"):
        check_links(Corpus(["a"], ["b"]), true_links(corpus, "words"))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "language"), [("ted", "de"), ("ted", "fr"), ("tatoeba", "ar")])
def test_an_aligners_links_fit_only_their_own_tokenizer(mirror, name, language):
    corpus = load_corpus([name], "en", language)
    for made, read in (("words", "spaces"), ("spaces", "words"), ("icu", "spaces")):
        links = il.align(corpus, tokenizer=made)
        assert not check_links(corpus, links)
        assert check_links(corpus, read_as(links, corpus, read)).kinds == ["mismatched links"]
