"""What the three aligners have in common."""

from dataclasses import replace
from functools import partial

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isolingua as il
from isolingua.alignment.registry import ALIGNERS, SYMMETRIZE
from isolingua.alignment.symmetrization import HEURISTICS

COUNTING = ["fast_align", "hmm"]
TOY = [("red", "rojo"), ("car", "coche"), ("house", "casa"), ("red car", "coche rojo")] * 3


@pytest.fixture(params=[*COUNTING, pytest.param("neural", marks=pytest.mark.slow)])
def options(request):
    if request.param == "neural":
        return {"method": "neural", "model": request.getfixturevalue("berts")[1]}
    return {"method": request.param}


@pytest.fixture
def text(corpus):
    return il.Corpus(corpus.source[:80], corpus.target[:80])


def assert_same(first, second):
    assert list(first) == list(second)
    np.testing.assert_allclose(first.scores, second.scores, atol=1e-3)
    assert first.tensions == second.tensions
    assert first.tokenizer == second.tokenizer
    assert first.languages == second.languages


@pytest.mark.parametrize("method", COUNTING)
def test_words_beat_the_diagonal(method):
    assert il.align(il.read_parallel(TOY), method=method)[3] == [(0, 1), (1, 0)]


def test_the_number_of_threads_and_the_cache_change_nothing(text, options, monkeypatch):
    links = il.align(text, **options)
    assert_same(il.cached_align(text, **options), links)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 7)
    assert_same(il.align(text, **options), links)
    monkeypatch.setattr(ALIGNERS[options["method"]].model, "train_and_link", None)
    assert_same(il.cached_align(text, **options), links)


def test_every_setting_has_its_own_cache_entry(empty_cache):
    corpus = il.read_parallel(TOY)
    settings = [
        {},
        {"symmetrize": "union"},
        {"tokenizer": "spaces"},
        {"tokenizer": "icu"},
        {"tokenizer": "icu", "languages": ("en", "tr")},
        {"threshold": 0.1},
        {"threshold": 0.2},
        {"symmetrize": "intersect"},
        {"method": "fast_align"},
        {"method": "fast_align", "tokenizer": "spaces"},
        {"method": "fast_align", "threshold": 0.1},
    ]
    for setting in settings:
        il.cached_align(corpus, **setting)
    assert len(list(empty_cache.glob("links/*.npz"))) == len(settings)


def test_a_trained_and_a_loaded_aligner_give_the_same_links(text, options, tmp_path):
    trained = il.train_aligner(text, **options)
    trained.save(tmp_path / "aligner.npz")
    loaded = il.load_aligner(tmp_path / "aligner.npz")
    for symmetrize in (None, *SYMMETRIZE):
        links = il.align(text, symmetrize, **options)
        assert len(links.scores) == len(links.pair) > 0
        assert 0 < links.scores.min() <= links.scores.max() <= 1
        assert_same(trained.align(text, symmetrize), links)
        assert_same(loaded.align(text, symmetrize), links)


def test_new_text_may_be_unseen_or_empty(text, options):
    aligner = il.train_aligner(text, **options)
    new = il.Corpus(["", "Zyxwv Qoph", text.source[0]], ["nichts", "Zyxwv Qoph", text.target[0]])
    links = aligner.align(new)
    assert links[0] == []
    assert links[1] == [(0, 0), (1, 1)]
    assert links[2] == aligner.align(text)[0]
    for symmetrize in SYMMETRIZE:
        assert list(aligner.align(il.Corpus([], []), symmetrize)) == []
        assert list(aligner.align(il.Corpus([""], ["x"]), symmetrize)) == [[]]
    assert aligner.posteriors("", "x").empty


def test_posteriors_are_labelled_and_are_the_scores(text, options):
    aligner = il.train_aligner(text, **options)
    source = "The water is cold."
    target = "Kalt ist es!"
    both = aligner.posteriors(source, target)
    forward = aligner.posteriors(source, target, "forward")
    reverse = aligner.posteriors(source, target, "reverse")
    assert list(both.index) == ["The", "water", "is", "cold", "."]
    assert list(both.columns) == ["Kalt", "ist", "es", "!"]
    assert forward.sum(axis="index").max() < 1.0001
    assert reverse.sum(axis="columns").max() < 1.0001
    np.testing.assert_allclose(both, (forward + reverse) / 2, atol=1e-6)

    pair = il.Corpus([source], [target])
    weak = aligner.align(pair, threshold=0.01)
    assert weak[0] == list(zip(*np.nonzero(both.to_numpy() > 0.01), strict=True))
    np.testing.assert_allclose(weak.scores, both.to_numpy()[weak.source, weak.target], atol=1e-6)
    for direction, matrix in (("forward", forward.to_numpy()), ("reverse", reverse.to_numpy())):
        links = aligner.align(pair, direction)
        np.testing.assert_allclose(links.scores, matrix[links.source, links.target], atol=1e-6)


def test_selecting_links_keeps_their_scores(text):
    weak = il.align(text, method="hmm", threshold=0.01)
    assert_same(weak.where(weak.scores > 0.5), il.align(text, method="hmm"))
    assert len(weak.one_to_one().scores) == len(weak.one_to_one().pair) < len(weak.pair)


def test_icu_segments_and_its_languages_are_remembered(options, tmp_path):
    source = ["I like cats", "I like China", "China"]
    corpus = il.Corpus(source, ["我喜欢猫", "我喜欢中国", "中国"], languages=("en", "zh"))
    links = il.align(corpus, "union", tokenizer="icu", **options)
    assert links.tokenizer == "icu"
    assert links.languages == ("en", "zh")
    assert links.target.max() <= 2

    unlabelled = replace(corpus, languages=None)
    aligner = il.train_aligner(unlabelled, tokenizer="icu", languages=["en", "zh"], **options)
    aligner.save(tmp_path / "aligner.npz")
    loaded = il.load_aligner(tmp_path / "aligner.npz")
    assert_same(loaded.align(unlabelled, "union"), links)
    assert list(loaded.posteriors("cats", "我喜欢猫").columns) == ["我", "喜欢", "猫"]


def test_only_an_encoder_aligns_other_languages_than_its_own(text, options):
    aligner = il.train_aligner(text, languages=("en", "de"), **options)
    assert len(aligner.align(replace(text, languages=("eng", "de-AT"))).pair) > 0
    for languages, advice in [(("de", "en"), "exchange its sides"), (("en", "nl"), "train one")]:
        other = replace(text, languages=languages)
        if options["method"] == "neural":
            assert aligner.align(other).languages == languages
            continue
        with pytest.raises(il.InputError, match=f"trained on .*'en', 'de'.*{advice}"):
            aligner.align(other)


@pytest.mark.parametrize("method", COUNTING)
def test_icu_folds_case_by_language(method):
    rows = [("light", "ışık"), ("good", "iyi"), ("house", "ev")] * 3
    corpus = replace(il.read_parallel(rows), languages=("en", "tr"))
    aligner = il.train_aligner(corpus, method, tokenizer="icu")
    capitals = aligner.posteriors("light good", "İyi Işık")
    assert np.array_equal(capitals, aligner.posteriors("light good", "iyi ışık"))


@pytest.mark.parametrize("function", [il.align, il.train_aligner, il.cached_align])
def test_a_fault_of_the_corpus_is_warned_of_once_a_call(text, function):
    same_language = il.Corpus(text.source, text.source)
    for _ in range(2):
        with pytest.warns(il.InputWarning, match="identical on both sides") as caught:
            function(same_language)
        assert len(caught) == 1


def test_a_huge_line_is_cut_with_a_warning(options):
    corpus = il.read_parallel(["a b", "a " * 100_000], ["x y", "x " * 100_000])
    with pytest.warns(il.InputWarning, match="1 pairs are longer than 1,000 words.*line 2"):
        assert il.align(corpus, threshold=0, **options).target.max() == 999


sentences = st.lists(st.sampled_from("abcde"), max_size=6).map(" ".join)


@pytest.mark.parametrize("method", COUNTING)
@given(st.lists(st.tuples(sentences, sentences), max_size=8))
def test_the_ways_to_symmetrize_nest_and_stay_in_range(method, rows):
    corpus = il.read_parallel([("a", "b"), *rows])
    align = partial(il.train_aligner(corpus, method).align, corpus)
    found = {symmetrize: align(symmetrize) for symmetrize in HEURISTICS}
    for number in range(len(corpus)):
        links = {symmetrize: set(found[symmetrize][number]) for symmetrize in HEURISTICS}
        assert links["intersect"] == links["forward"] & links["reverse"]
        assert links["union"] == links["forward"] | links["reverse"]
        assert links["intersect"] <= links["grow-diag-final-and"] <= links["union"]
        assert len({j for _, j in links["forward"]}) == len(links["forward"])
        assert len({i for i, _ in links["reverse"]}) == len(links["reverse"])
        for i, j in links["union"]:
            assert 0 <= i < len(corpus.source[number].split())
            assert 0 <= j < len(corpus.target[number].split())


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"method": "giza"}, "one of fast_align, hmm, neural"),
        ({"symmetrize": "both"}, "symmetrize must be one of forward"),
        ({"symmetrize": "hmm"}, "give it as the method"),
        ({"symmetrize": "union", "threshold": 0.2}, "leave out symmetrize"),
        ({"threshold": 1}, "below 1"),
        ({"threshold": float("nan")}, "below 1"),
        ({"threshold": "low"}, "must be a number"),
        ({"method": "hmm", "layers": [8]}, "hmm has no encoder"),
        ({"languages": "en"}, "two codes"),
        ({"languages": ["en", 7]}, "two codes"),
        ({"tokenizer": "moses"}, "tokenizer must be one of"),
        ({"corpus": "corpus.tsv"}, "read_parallel"),
        ({"corpus": il.Corpus(["a", ""], ["", "x"])}, "no pair with words on both sides"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message):
    arguments = {"corpus": il.read_parallel(TOY)} | arguments
    for function in (il.align, il.cached_align):
        with pytest.raises(il.InputError, match=message):
            function(**arguments)


def test_lines_of_links(write):
    corpus = il.read_parallel(["a b c"] * 3, ["x y"] * 3)
    lines = ["2-0 0-1", "", "1-1"]
    assert list(il.read_links(write("links", "\n".join(lines)), corpus).lines()) == lines
