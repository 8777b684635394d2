import pytest

import isolingua as il


def test_links_are_counted_by_their_words_in_lower_case(write):
    corpus = il.Corpus(["the door", "The Door", "null"], ["das Tor", "Tor", "nan"])
    links = il.read_links(write("links", "0-0 1-1\n1-0\n0-0\n"), corpus)
    expected = [["door", "tor", 2], ["the", "das", 1], ["null", "nan", 1]]
    assert il.count_links(corpus, links).to_numpy().tolist() == expected

    for other in (il.Corpus(["a"], ["b"]), il.Corpus(["a", "b", "c"], ["x", "y", "z"])):
        with pytest.raises(il.InputError, match="not made for this corpus"):
            il.count_links(other, links)


def test_raw_chinese_is_counted_in_words():
    rows = [
        ("we like music", "我们喜欢音乐"),
        ("we like films", "我们的学生喜欢电影"),
    ]
    corpus = il.read_parallel(rows, languages=("en", "zh"))
    words = set(il.count_links(corpus, il.align(corpus, "forward", tokenizer="icu"))["translation"])
    assert "喜欢" in words
    assert max(map(len, words)) == 2


def test_a_corpus_loses_the_pairs_with_a_sentence_on_either_side():
    corpus = il.Corpus(["a", "b", "c"], ["x", "y", "z"], languages=("en", "de"))
    kept = corpus.without([" a\n", "z", "other"], "in the test")
    assert (kept, kept.languages) == (il.Corpus(["b"], ["y"]), ("en", "de"))
    assert kept.skipped == {"in the test": 2}
    with pytest.raises(il.InputError, match="not one"):
        corpus.without("a")
