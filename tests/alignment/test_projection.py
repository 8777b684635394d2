"""Label projection, and span F1."""

import numpy as np
import pytest

import isolingua as il
from isolingua.cli import main
from isolingua.datasets.sample import sample_folder
from isolingua.text.labels import find_fault


@pytest.fixture(scope="module")
def english():
    return il.load_labelled("sample-entities", "test", "en")


@pytest.fixture(scope="module")
def german():
    return il.load_labelled("sample-entities", "test", "de")


def project_one(source, labels, target, scored_links):
    rows = sorted(scored_links)
    source_places, target_places, scores = map(np.array, zip(*rows, strict=True))
    pair = np.zeros(len(rows), int)
    links = il.Links(pair, source_places, target_places, 1, "spaces", scores=scores)
    return il.project_labels(il.Corpus([source], [target]), [labels.split()], links=links)


@pytest.mark.parametrize(
    "labels, target, links, expected",
    [
        ("B-A I-A O", "x y z", [(0, 2, 1), (1, 1, 1), (2, 0, 1)], "O B-A I-A"),
        ("B-A I-A O", "x y z w", [(0, 0, 1), (1, 2, 1), (2, 3, 1)], "B-A I-A I-A O"),
        ("B-A O O", "x y z w", [(0, 0, 1), (0, 3, 0.4), (1, 1, 1), (2, 2, 1)], "B-A O O O"),
        ("B-A B-A O", "x y z", [(0, 1, 1), (1, 0, 1)], "B-A B-A O"),
        ("B-A I-A O", ", y z", [(0, 0, 0.9), (1, 1, 1)], "O B-A O"),
        ("B-A B-B O", "x y z", [(0, 0, 0.3), (1, 0, 1)], "B-B O O"),
        ("B-A O O", "x y z", [(1, 1, 1)], "O O O"),
        ("N V N", "x y z", [(0, 1, 1), (1, 0, 0.9), (2, 0, 0.5)], "V N _"),
        ("N V N", "x y X", [(0, 1, 1), (1, 0, 1)], "V N V"),
    ],
    ids=[
        "reordered",
        "an unlinked word inside",
        "a stray link",
        "neighbours stay two",
        "punctuation at the edge",
        "the surer span wins",
        "no link",
        "tags",
        "an unlinked word's usual tag",
    ],
)
def test_labels_follow_their_links(labels, target, links, expected):
    assert project_one("a b c", labels, target, links).labels == [expected.split()]


def test_a_span_scores_its_weakest_edge_and_a_lost_one_nothing(tmp_path):
    found = project_one("a b c", "B-A I-A B-B", "x y z", [(0, 0, 0.9), (1, 1, 0.6)])
    assert found.spans[["source", "target", "score"]].values.tolist() == [
        ["a b", "x y", 0.6],
        ["c", "", 0],
    ]
    assert found.scores == [[0.6, 0.6, 1]]
    assert [found.save(tmp_path / "a.conll", least) for least in (0, 0.1)] == [1, 0]


@pytest.mark.parametrize("seed", range(10))
def test_any_links_give_valid_labels(seed):
    random = np.random.default_rng(seed)
    links = {(*random.integers(8, size=2),): random.random() for _ in range(20)}
    scored = [(*link, score) for link, score in links.items()]
    found = project_one("a " * 8, "B-A I-A B-A O B-B I-B I-B B-C", "x , y z . w v u", scored)
    assert len(found.labels[0]) == 8
    assert find_fault(found.labels[0]) is None
    assert sum(label[0] == "B" for label in found.labels[0]) == (found.spans["target"] != "").sum()


def test_more_text_helps_and_gets_no_labels(english):
    arabic = il.load_labelled("sample-tags", "test", "ar")
    tags = il.load_labelled("sample-tags", "test", "en").labels
    corpus = il.read_parallel(english.words, arabic.words)

    def right(**options):
        found = il.project_labels(corpus, tags, **options)
        assert found.words == arabic.words
        return np.sum(np.concatenate(found.labels) == np.concatenate(arabic.labels))

    assert right(more_text=il.load_corpus("sample", "en", "ar")) > right()


def test_strings_with_a_label_between_spaces_count_as_tokenized(english, german):
    as_lists = il.project_labels(il.read_parallel(english.words, german.words), english.labels)
    strings = [[" ".join(words) for words in text.words] for text in (english, german)]
    assert il.project_labels(il.Corpus(*strings), english.labels).labels == as_lists.labels
    assert il.span_f1(as_lists.labels, german.labels).f1 > 90


@pytest.mark.parametrize(
    "labels, cause",
    [
        ([["O", "O"], ["O"]], "labels for 2 of 1 sentences"),
        ([["O"]], r"labels\[0\] has 1 labels, but that source sentence has 2"),
        ([["O", "I-A"]], r"labels\[0\]\[1\]: I-A continues no span"),
        (["O O"], "must be a list of strings"),
    ],
)
def test_labels_that_do_not_fit_are_refused(labels, cause):
    with pytest.raises(il.InputError, match=cause):
        il.project_labels(il.read_parallel([["a", "b"]], ["x y"]), labels)


@pytest.mark.parametrize("form", ["raw", "raw with blank lines", "conll"])
def test_one_command_labels_a_translation(form, german, write, tmp_path):
    source = sample_folder() / "labelled" / "en.test.conll"
    sentences = [" ".join(words).replace(" .", ".") for words in german.words]
    targets = {
        "raw": write("a.de.txt", "\n".join(sentences)),
        "raw with blank lines": write("b.de.txt", "\n\n".join(sentences)),
        "conll": source.with_name("de.test.conll"),
    }
    assert main(["project", str(source), str(targets[form]), "--out", str(tmp_path / "de")]) == 0
    written = il.read_labelled(tmp_path / "de")
    assert written.words == german.words
    assert il.span_f1(written.labels, german.labels).f1 > 90


def test_unequal_files_are_refused_with_the_line(write, tmp_path, capsys):
    files = [str(write("a.conll", "a O\n\nb B-X\n\nc O\n")), str(write("b.txt", "x\ny\n"))]
    assert main(["project", *files, "--out", str(tmp_path / "out")]) == 1
    message = capsys.readouterr().err
    assert "has 3 sentences" in message and "a.conll, line 5" in message


def test_span_f1_counts_whole_spans():
    # The example of seqeval's README, for which it gives 0.50.
    gold = [["O", "O", "O", "B-MISC", "I-MISC", "I-MISC", "O"], ["B-PER", "I-PER", "O"]]
    predicted = [["O", "O", "B-MISC", "I-MISC", "I-MISC", "I-MISC", "O"], ["B-PER", "I-PER", "O"]]
    score = il.span_f1(predicted, gold)
    assert (score.precision, score.recall, score.f1, score.n) == (50, 50, 50, 2)
    assert (score.low, score.high) == (0, 100)
    assert il.span_f1([["I-A", "I-B", "O"]], [["B-A", "B-B", "B-B"]]).f1 == 80
    with pytest.raises(il.InputError, match="sentence 0 has 1 predicted labels and 2 gold"):
        il.span_f1([["O"]], [["O", "O"]])


@pytest.mark.slow
def test_xsids_validation_slots_are_projected_well(mirror):
    english, german = (il.load_labelled("xsid", "valid", code) for code in ("en", "de"))
    found = il.project_labels(il.read_parallel(english.words, german.words), english.labels)
    assert il.span_f1(found.labels, german.labels).f1 > 87
