"""What the check of a corpus is sure of stays out of lexicons and anchors."""

import pytest

import isolingua as il
from isolingua.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::isolingua.errors.InputWarning")

GERMAN = {"der", "und", "das", "ist", "nicht"}


@pytest.fixture(params=["sample", pytest.param("ntrex", marks=pytest.mark.slow)])
def clean(request):
    if request.param != "sample":
        request.getfixturevalue("mirror")
    return il.load_corpus(request.param, "en", "de", limit=1000)


def with_copies(corpus):
    target = list(corpus.target)
    target[::3] = corpus.source[::3]
    return il.Corpus(corpus.source, target)


def with_slip(corpus):
    return il.Corpus(corpus.source, [*corpus.target[:9], *corpus.target[10:], "Das ist das Ende."])


def with_swap(corpus):
    source = [*corpus.source[:700], *corpus.target[700:]]
    target = [*corpus.target[:700], *corpus.source[700:]]
    return il.Corpus(source, target)


def with_duplicates(corpus, pairs, times):
    source = [*corpus.source, *corpus.source[:pairs] * times]
    target = [*corpus.target, *corpus.target[:pairs] * times]
    return il.Corpus(source, target)


def first_choices(table):
    first = table.drop_duplicates("word")
    return dict(zip(first["word"], first["translation"], strict=True))


def anchors_of(corpus, berts):
    links = il.align(corpus, method="fast_align")
    assert len(links) == len(corpus)
    return il.build_anchors(corpus, links, *berts, subwords=True, quota=2)


@pytest.fixture(params=["lexicon", "anchors"])
def build(request):
    """Give each word's first translation, and the summary that counts the pairs left out."""

    def build(corpus):
        if request.param == "lexicon":
            lexicon = il.build_lexicon(corpus, ("en", "de"))
            return first_choices(lexicon.table), repr(lexicon)
        anchors = anchors_of(corpus, request.getfixturevalue("berts"))
        return first_choices(anchors.words.table), str(anchors.report)

    return build


def test_untranslated_copies_teach_nothing(clean, build):
    choices, summary = build(with_copies(clean))
    assert [choices[word] for word in ("and", "is", "with")] == ["und", "ist", "mit"]
    assert "untranslated copies" in summary


def test_a_name_stays_where_copies_go(clean):
    copied = with_copies(clean)
    corpus = il.Corpus([*copied.source, "Kuala Lumpur"], [*copied.target, "Kuala Lumpur"])
    choices = first_choices(il.build_lexicon(corpus, ("en", "de")).table)
    assert (choices["and"], choices["lumpur"]) == ("und", "lumpur")


def test_a_corpus_that_slipped_at_its_start_is_refused(clean, build):
    with pytest.raises(il.InputError, match="more than half.*slipped lines"):
        build(with_slip(clean))


def test_swapped_pairs_put_no_german_among_the_english(clean, build):
    choices, summary = build(with_swap(clean))
    assert not GERMAN & choices.keys()
    assert "swapped sides" in summary
    assert "300" in summary


@pytest.mark.parametrize(("pairs", "times"), [(50, 10), (1, 50_000)])
def test_a_pair_counts_once_in_a_lexicon(clean, pairs, times):
    lexicon = il.build_lexicon(with_duplicates(clean, pairs, times), ("en", "de"))
    assert first_choices(lexicon.table) == first_choices(il.build_lexicon(clean).table)
    assert f"{pairs * times:,}" in repr(lexicon)


def test_a_pair_counts_once_in_anchors(clean, berts):
    corpus = with_duplicates(clean, 1, 5000)
    anchors = anchors_of(corpus, berts)
    assert anchors.words.table["links"].max() < 2000
    assert 5000 in anchors.report.values()


def run_lexicon(write, source, target):
    source_file = write("first.txt", "\n".join(source))
    target_file = write("second.txt", "\n".join(target))
    out = source_file.with_name("glossary.tsv")
    files = [str(source_file), str(target_file)]
    return main(["lexicon", *files, "--languages", "en", "de", "--out", str(out)]), out


def test_the_command_counts_what_it_leaves_out(clean, write, capsys):
    corpus = with_swap(clean)
    status, _ = run_lexicon(write, corpus.source, corpus.target)
    printed = "".join(capsys.readouterr())
    assert status == 0
    assert "300 pairs left out" in printed


def test_languages_that_are_each_others_are_refused(clean, write, capsys):
    status, out = run_lexicon(write, clean.target, clean.source)
    assert status != 0
    assert "other way round" in capsys.readouterr().err
    assert not out.exists()
