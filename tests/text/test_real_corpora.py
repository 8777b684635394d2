"""The checks on public corpora: quiet on the clean ones, and right about those that are not."""

import zipfile

import pytest

import isolingua as il
from isolingua.datasets.corpora import load_corpus
from isolingua.io.text import read_lines
from isolingua.text.checks import check_corpus
from isolingua.text.corpus import Corpus
from isolingua.text.link_checks import check_links
from isolingua.text.screening import screen_corpus

pytestmark = pytest.mark.slow

BOOK = {
    "de": ["wmt-news", "tatoeba", "ted", "paracrawl-sample", "mt-geneval", "mucow"],
    "nl": ["tatoeba", "tatoeba-more", "ted", "paracrawl-sample", "ntrex", "europarl-sample"],
    "ar": ["tatoeba", "mt-geneval", "tico19", "ntrex"],
}


def files(mirror, pattern):
    found = sorted(mirror.glob(f"**/{pattern}"))
    assert found, f"the mirror has no {pattern}"
    return found


def lines(mirror, pattern):
    return list(read_lines(files(mirror, pattern)[0]))


def columns(path, *numbers, separator="\t"):
    rows = [line.split(separator) for line in read_lines(path)]
    return [[row[number] for row in rows] for number in numbers]


def assert_clean(corpus, tokenizer, name):
    """A clean corpus has no finding, is not refused, and loses just its exact duplicates."""
    assert not check_corpus(corpus, tokenizer), name
    pairs = [pair for pair in zip(corpus.source, corpus.target, strict=True) if all(pair)]
    left_out = ~screen_corpus(corpus, tokenizer).kept
    assert left_out.sum() == len(pairs) - len(set(pairs)), name
    print("clean", name, len(corpus), left_out.sum())


@pytest.mark.parametrize("language", BOOK)
def test_the_books_corpora_are_clean_together_and_alone(mirror, language):
    for names in [BOOK[language], *([name] for name in BOOK[language])]:
        assert_clean(load_corpus(names, "en", language), "words", names)


@pytest.mark.parametrize(
    ("english", "others"),
    [
        ("eng_Latn.devtest", "*.devtest"),
        ("newstest2019-src.eng.txt", "newstest2019-ref.*.txt"),
        ("de2en/outputs/truth.test", "en2*/outputs/truth.test"),
        ("de2en/outputs/truth.valid", "en2*/outputs/truth.valid"),
    ],
)
def test_multi_parallel_sets_are_clean_in_every_language(mirror, english, others):
    source = lines(mirror, english)
    for path in files(mirror, others):
        if not path.match(english):
            assert_clean(il.read_parallel(source, path), "icu", path)


@pytest.mark.parametrize(
    ("pattern", "other"),
    [
        ("eng-deu/*.eng", ".deu"),
        ("deu-eng/*.eng", ".deu"),
        ("ara-eng/*.eng", ".ara"),
        ("eng-ara/*.eng", ".ara"),
        ("eng-nld/*.eng", ".nld"),
        ("*.en_de.en", ".de"),
        ("*.en_ar.en", ".ar"),
    ],
)
def test_raw_files_with_their_natural_repeats_are_clean(mirror, pattern, other):
    for path in files(mirror, pattern):
        assert_clean(il.read_parallel(path, path.with_suffix(other)), "words", path)


@pytest.mark.parametrize(
    ("pattern", "first"), [("multi-ted-*", 0), ("XL-WA/**/*.tsv", 0), ("sorted.en-*", 2)]
)
def test_raw_tables_are_clean(mirror, pattern, first):
    for path in files(mirror, pattern):
        assert_clean(Corpus(*columns(path, first, first + 1)), "words", path)


@pytest.mark.parametrize("pair", [("ces", "slk"), ("spa", "por"), ("dan", "swe"), ("bul", "rus")])
def test_close_languages_are_not_one_language(mirror, pair):
    source, target = [lines(mirror, f"{code}_*.devtest") for code in pair]
    assert_clean(Corpus(source, target, languages=pair), "words", pair)


def test_two_german_references_are_one_language(mirror):
    first = lines(mirror, "*-ende-ar.ref")
    second = lines(mirror, "*-ende-wmtp.ref")
    assert check_corpus(Corpus(first, second)).kinds == ["same language"]


def memory(mirror, language, folder):
    with zipfile.ZipFile(files(mirror, f"*en-{language}*.tmx.zip")[0]) as archive:
        path = archive.extract(archive.namelist()[0], folder)
    return il.read_parallel(path, languages=("en", language))


@pytest.mark.parametrize("language", ["ar", "es", "ru", "zh"])
def test_the_other_memories_are_clean(mirror, tmp_path, language):
    assert_clean(memory(mirror, language, tmp_path), "icu", language)


def test_the_french_memory_has_one_stretch_of_wrongly_paired_units(mirror, tmp_path):
    corpus = memory(mirror, "fr", tmp_path)
    assert corpus.source[700].startswith("Phylogenetic evidence of natural recombination")
    assert corpus.target[700].startswith("Par exemple, en Allemagne, des affiches")
    findings = check_corpus(corpus, "icu")
    assert findings.kinds == ["not parallel"]
    kept = screen_corpus(corpus, "icu").kept
    assert not kept[462:735].any()
    assert (~kept).sum() < 290


def test_gold_links_are_quiet(mirror, tmp_path):
    for path in files(mirror, "XL-WA/**/*.tsv"):
        source, target, links = columns(path, 0, 1, 2)
        corpus = Corpus(source, target)
        (tmp_path / "links").write_text("\n".join(links) + "\n")
        assert not check_links(corpus, il.read_links(tmp_path / "links", corpus)), path
    for path in files(mirror, "*.src-tgt"):
        corpus = il.read_parallel(path)
        assert_clean(corpus, "spaces", path)
        assert not check_links(corpus, il.read_links(path.with_suffix(".gold"), corpus, base=1))
