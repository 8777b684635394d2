"""Sentence alignment: its mathematics, its results, and the documents that people bring."""

import textwrap
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import isolingua as il
from isolingua.alignment.sentences import band as bands
from isolingua.alignment.sentences.group_scores import GAPS, SHAPES
from isolingua.alignment.sentences.lattice import to_posteriors
from isolingua.cli import main
from isolingua.datasets.labelled import load_text_berg
from isolingua.text.documents import join_sentences, split_sentences, unwrap


@pytest.fixture(scope="module")
def pairs(corpus):
    """Sample pairs of one sentence a side."""
    both = zip(corpus.source, corpus.target, strict=True)
    single = [pair for pair in both if all(len(split_sentences(s, "de")) == 1 for s in pair)]
    return [pair for pair in single if all(side[-1] == "." for side in pair)][:300]


def sides(pairs):
    return [source for source, _ in pairs], [target for _, target in pairs]


def found_pairs(found):
    return list(zip(found.corpus.source, found.corpus.target, strict=True))


def share_restored(found, pairs):
    return len(set(found_pairs(found)) & set(pairs)) / len(set(pairs))


def as_document(sentences, width=None):
    paragraphs = [" ".join(sentences[start : start + 4]) for start in range(0, len(sentences), 4)]
    if width:
        paragraphs = [textwrap.fill(text, width, break_on_hyphens=False) for text in paragraphs]
    return "\n\n".join(paragraphs) + "\n"


def assert_each_sentence_once(found):
    for side, sentences in enumerate([found.source, found.target]):
        assert [n for group in found.groups for n in group[side]] == list(range(len(sentences)))
    assert len(found.scores) == len(found.groups)
    assert ((found.scores >= 0) & (found.scores <= 1)).all()


def test_the_posteriors_are_those_of_a_sum_over_every_path():
    band = bands.band_around(np.empty((0, 2), int), 3, 4)
    scores = np.random.default_rng(0).normal(size=(band.cells, len(SHAPES))).astype(np.float32)
    further_gap = 0.7
    weights = np.zeros(scores.shape)
    total = 0

    def walk(i, j, steps, score, after_gap):
        nonlocal total
        if (i, j) == (3, 4):
            total += np.exp(score)
            for step in steps:
                weights[step] += np.exp(score)
        for shape, (a, b) in enumerate(SHAPES):
            if i + a <= 3 and j + b <= 4:
                step = (5 * (i + a) + j + b, shape)
                gain = scores[step] + (further_gap if after_gap and shape < GAPS else 0)
                walk(i + a, j + b, [*steps, step], score + gain, shape < GAPS)

    walk(0, 0, [], 0.0, True)
    to_posteriors(scores, band, further_gap)
    assert np.allclose(scores.clip(min=0), weights / total, atol=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_a_band_joins_its_corners_within_its_limit(seed, monkeypatch):
    monkeypatch.setattr(bands, "FEWEST_CELLS", 0)
    random = np.random.default_rng(seed)
    rows, columns = random.integers(1, 3000, 2)
    count = random.integers(30)
    landmarks = np.sort(random.integers([rows, columns], size=(count, 2)), axis=0)
    band = bands.band_around(landmarks, rows, columns)
    assert (band.low[0], band.high[-1]) == (0, columns + 1)
    assert (np.diff(band.low) >= 0).all() and (np.diff(band.high) >= 0).all()
    assert (band.low[1:] < band.high[:-1]).all()
    assert band.cells == band.transposed().cells <= 30 * max(rows, columns)


def test_joins_and_gaps_are_found(pairs):
    source, target = sides(pairs)
    target[10:12] = [f"{target[10]} {target[11]}"]
    del source[200]
    found = il.align_sentences(source, target)
    assert_each_sentence_once(found)
    assert {((10, 11), (10,)), ((), (199,))} <= set(found.groups)
    assert len(found.groups) == len(pairs) - 1
    assert found.corpus.skipped == {"no translation found": 1}


@pytest.mark.parametrize("cells", [250_000, bands.FEWEST_CELLS], ids=["in a band", "whole"])
@pytest.mark.parametrize("language", ["de", "ar"])
@pytest.mark.parametrize("lost", [slice(0, 100), slice(250, 400), slice(600, None)])
def test_a_side_may_lack_a_whole_section(language, lost, cells, monkeypatch):
    monkeypatch.setattr(bands, "FEWEST_CELLS", cells)
    corpus = il.load_corpus("sample", "en", language)
    pairs = list(zip(corpus.source, corpus.target, strict=True))
    source, _ = sides(pairs)
    del pairs[lost]
    assert share_restored(il.align_sentences(source, sides(pairs)[1]), pairs) > 0.97


def test_blank_sentences_keep_their_numbers(pairs):
    source, target = sides(pairs[:20])
    found = il.align_sentences(["", *source[:5], " ", *source[5:]], [*target, ""])
    assert_each_sentence_once(found)
    assert found_pairs(found) == pairs[:20]


@pytest.mark.parametrize("source, target", [(1, 1), (1, 30), (30, 1), (2, 3)])
def test_any_two_lengths_are_aligned(pairs, source, target):
    assert_each_sentence_once(
        il.align_sentences(sides(pairs)[0][:source], sides(pairs)[1][:target])
    )


def test_a_paragraph_break_settles_what_lengths_cannot():
    def first_group(break_after):
        source = ["aaaa aaaa aaaa aaaa.", "Bbbb.", "Cccc cccc cccc cccc."]
        source.insert(break_after, "")
        target = ["Xxxx xxxx xxxx xxxxxx.", "", "Yyyy yyyy yyyy yyyyyy."]
        return il.align_sentences(source, target).groups[0][0]

    assert (first_group(1), first_group(2)) == ((0,), (0, 1))


@pytest.mark.parametrize("count", [40, 600])
def test_texts_that_are_not_translations_are_refused(corpus, count):
    with pytest.raises(il.InputError, match="do not seem to translate each other"):
        il.align_sentences(corpus.source[:count], corpus.target[700 : 700 + count])


@pytest.mark.slow
def test_the_neural_method_keeps_what_words_find(pairs, berts):
    found = il.align_sentences(*sides(pairs), method="neural", model=berts[1])
    assert share_restored(found, pairs) > 0.95
    with pytest.raises(il.InputError, match="`model` is for the method neural"):
        il.align_sentences(*sides(pairs), model=berts[1])


@pytest.mark.parametrize(
    "language, text, count",
    [
        ("fr", "M. Dupont est là. Il voit Mme. Martin. Tout va bien.", 3),
        ("de", "Am 3. Mai kam Dr. Müller z. B. nach Hause. Es war gut.", 2),
        ("en", "1. Press the key. It glows at 30 °C. Wait.", 3),
        ("zh", "我们喜欢音乐。你呢？好！", 3),
        ("th", "วันนี้อากาศดีมากและท้องฟ้าแจ่มใส เราจะไปเที่ยวทะเลกัน", 2),
    ],
)
def test_running_text_is_split_and_joined_again(language, text, count):
    sentences = split_sentences(text, language)
    assert len(sentences) == count
    assert join_sentences(sentences) == text


def test_wrapped_lines_are_joined_but_not_headings_or_lists(pairs):
    paragraph = " ".join(sides(pairs)[0][:12])
    wrapped = textwrap.wrap(paragraph, 60, break_on_hyphens=False)
    lines = ["Safety", *wrapped, "- Unplug it", "- Dry it", "", "The end"]
    assert unwrap(lines) == ["Safety", paragraph, "- Unplug it", "- Dry it", "", "The end"]


@pytest.mark.parametrize("width", [None, 40, 72])
def test_two_documents_give_their_pairs_however_they_are_wrapped(pairs, write, width):
    source, target = sides(pairs)
    files = write("a.en.txt", as_document(source, width)), write("a.de.txt", as_document(target))
    found = il.align_sentences(*files)
    assert found_pairs(found) == pairs
    assert found.corpus.languages == ("en", "de")


def test_a_slipped_pair_of_files_is_told_the_command_which_restores_its_lines(
    corpus, write, tmp_path
):
    pairs = list(zip(corpus.source, corpus.target, strict=True))
    source, target = sides(pairs)
    del target[100]
    files = [str(write("a.en", "\n".join(source))), str(write("a.de", "\n".join(target)))]
    with pytest.raises(il.InputError, match="isolingua sentences"):
        il.read_parallel(*files)
    assert "isolingua sentences" in str(il.check_corpus(il.Corpus(source[:-1], target)))

    assert main(["sentences", *files, "--out", str(tmp_path / "pairs.tsv")]) == 0
    restored = il.read_parallel(tmp_path / "pairs.tsv")
    lost = set(pairs) - set(zip(restored.source, restored.target, strict=True))
    assert lost == {pairs[100]}


def test_folders_are_paired_by_name_and_no_group_spans_two_files(pairs, write, tmp_path):
    for code in ("en", "de"):
        (tmp_path / code).mkdir()
    for name, part in {"b": pairs[:40], "a": pairs[40:80], "c": pairs[80:120]}.items():
        write(f"en/{name}.en.txt", as_document(sides(part)[0]))
        if name != "b":
            write(f"de/{name}.de.txt", as_document(sides(part)[1]))
    with pytest.warns(il.InputWarning, match="1 files have no partner.*b.en.txt"):
        found = il.align_sentences(tmp_path / "en", tmp_path / "de")
    assert_each_sentence_once(found)
    assert found_pairs(found) == pairs[40:120]

    for path in (tmp_path / "de").iterdir():
        path.rename(path.with_name(f"x{path.name}"))
    with pytest.raises(il.InputError, match="cannot be paired by their names"):
        il.align_sentences(tmp_path / "en", tmp_path / "de")


def test_two_manuals_become_a_memory_and_a_glossary(pairs, write, tmp_path):
    odd = [("=SUM(A1) holds 7 < 8 & more.", "=SUM(A1) enthält 7 < 8 & mehr.")]
    source, target = sides(pairs + odd)
    files = [
        str(write("m.en.txt", as_document(source))),
        str(write("m.de.txt", as_document(target))),
    ]
    outputs = ["--out", str(tmp_path / "m.tmx"), "--out", str(tmp_path / "m.csv")]
    assert main(["sentences", *files, *outputs]) == 0
    memory = il.read_parallel(tmp_path / "m.tmx", keep_markup=True)
    assert (memory.source, memory.target, memory.languages) == (source, target, ("en", "de"))
    assert ElementTree.parse(tmp_path / "m.tmx").find("header").get("srclang") == "en"
    assert pd.read_csv(tmp_path / "m.csv")["en"].iloc[-1].startswith("'=SUM")

    assert main(["lexicon", *files, "--documents", "--out", str(tmp_path / "g.xlsx")]) == 0
    assert il.load_lexicon(tmp_path / "g.xlsx").translate("and")["translation"].iloc[0] == "und"


@pytest.mark.parametrize(
    "first, options, cause",
    [
        ("", [], "holds no text"),
        (b"%PDF-1.7\n\x00\xff", [], "PDF"),
        (b"Sch\xf6n.\n", [], "line 1: not UTF-8"),
        ("Good.", ["--method", "nerual"], "did you mean 'neural'"),
        ("Good.", ["--min-score", "7"], "from 0 to 1"),
        ("Good.", ["--out", "pairs.docx"], "written as .tsv"),
        ("Good.", ["--out", "pairs.tmx"], "needs the codes of both languages"),
    ],
)
def test_what_cannot_be_aligned_is_refused(first, options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.txt").write_bytes(first if isinstance(first, bytes) else first.encode())
    (tmp_path / "two.txt").write_text("Gut.")
    assert main(["sentences", "one.txt", "two.txt", *options, "--out", "pairs.tsv"]) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.glob("pairs*"))


@pytest.mark.slow
def test_text_bergs_development_article_is_aligned_well(mirror):
    ((german, french, gold),) = load_text_berg("dev")
    found = set(il.align_sentences(german, french).groups)
    assert len(found & set(gold)) / len(gold) > 0.88


@pytest.mark.slow
def test_raw_chinese_without_a_section_is_aligned(mirror):
    corpus = il.load_corpus("ntrex", "en", "zh", limit=600)
    pairs = list(zip(corpus.source, corpus.target, strict=True))
    del pairs[200:350]
    assert share_restored(il.align_sentences(corpus.source, sides(pairs)[1]), pairs) > 0.98
