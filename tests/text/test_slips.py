import random

import numpy as np
import pytest

from isolingua.datasets.corpora import load_corpus
from isolingua.text.checks import check_corpus
from isolingua.text.corpus import Corpus
from isolingua.text.line_features import measure_lines
from isolingua.text.slips import find_slips


@pytest.fixture(scope="module")
def sample():
    """The sample's sentences are all about as long, so each line joins from one to four."""
    whole = load_corpus(["sample"], "en", "de")
    generator = random.Random(0)
    groups = [generator.sample(range(len(whole)), generator.randint(1, 4)) for _ in range(600)]
    source = [" ".join(whole.source[line] for line in group) for group in groups]
    target = [" ".join(whole.target[line] for line in group) for group in groups]
    return Corpus(source, target)


def part(corpus, start, size):
    return Corpus(corpus.source[start : start + size], corpus.target[start : start + size])


def slipped(corpus, start, lines=1, stop=None, side="target"):
    """The corpus with some lines of one side moved from `start` to `stop`, or to the end."""
    text = list(getattr(corpus, side))
    stop = stop or len(text)
    text[start:stop] = text[start + lines : stop] + text[start : start + lines][::-1]
    return Corpus(corpus.source, text) if side == "target" else Corpus(text, corpus.target)


def shuffled(corpus, start=0):
    rest = list(corpus.target[start:])
    random.Random(0).shuffle(rest)
    return Corpus(corpus.source, [*corpus.target[:start], *rest])


@pytest.mark.parametrize("side", ["source", "target"])
@pytest.mark.parametrize(("start", "lines"), [(0, 1), (10, 1), (300, 1), (300, 4), (200, 50)])
def test_a_slip_is_placed_and_measured(sample, side, start, lines):
    findings = check_corpus(slipped(sample, start, lines, side=side))
    assert findings.kinds == ["slipped lines"]
    evidence = findings[0].evidence
    assert evidence["first_line"] == pytest.approx(start + 1, abs=15)
    assert evidence["last_line"] == 600
    assert evidence["offset"] == (lines if side == "source" else -lines)
    assert f"about line {evidence['first_line']} to the end" in findings[0].message


def test_a_slip_that_recovers_has_an_end(sample):
    evidence = check_corpus(slipped(sample, 200, stop=320))[0].evidence
    assert evidence["first_line"] == pytest.approx(200, abs=15)
    assert evidence["last_line"] == pytest.approx(320, abs=15)


def test_slips_that_add_up_are_counted(sample):
    finding = check_corpus(slipped(slipped(sample, 150), 400))[0]
    assert finding.evidence["slips"] == 2
    assert "Further slips" in finding.message


@pytest.mark.parametrize("start", [0, 300])
def test_lines_that_match_at_no_offset_are_not_parallel(sample, start):
    findings = check_corpus(shuffled(sample, start))
    assert findings.kinds == ["not parallel"]
    assert findings[0].evidence["first_line"] == pytest.approx(start, abs=40)


@pytest.mark.parametrize("language", ["de", "nl", "ar"])
def test_long_faults_are_found_among_sentences_of_even_length(language):
    corpus = load_corpus(["sample"], "en", language)
    for start in (10, len(corpus) // 2):
        evidence = check_corpus(slipped(corpus, start))[0].evidence
        assert evidence["first_line"] == pytest.approx(start, abs=50)
        assert evidence["offset"] == -1
    assert check_corpus(shuffled(corpus)).kinds == ["not parallel"]


def test_text_sorted_by_length_has_not_slipped(sample):
    pairs = sorted(zip(sample.source, sample.target, strict=True), key=lambda pair: len(pair[0]))
    assert not check_corpus(Corpus([pair[0] for pair in pairs], [pair[1] for pair in pairs]))


def test_a_few_pairs_over_and_over_are_only_copies(sample):
    for start in range(0, 60, 3):
        few = part(sample, start, 3)
        assert check_corpus(Corpus(few.source * 60, few.target * 60)).kinds == ["copies"]


# For each fault: how to plant it, the offset to be found, and the fewest trials out of 20 in which
# it must be found.
FAULTS = {
    "line 10": (lambda corpus: slipped(corpus, 10), -1, 20),
    "halfway": (lambda corpus: slipped(corpus, len(corpus) // 2, side="source"), 1, 20),
    "by 5": (lambda corpus: slipped(corpus, len(corpus) // 2, 5), -5, 19),
    "by 40": (lambda corpus: slipped(corpus, len(corpus) // 3, 40), -40, 18),
    "last 30": (lambda corpus: slipped(corpus, len(corpus) - 30), -1, 17),
    "last 10": (lambda corpus: slipped(corpus, len(corpus) - 10), -1, 4),
    "30 lines": (lambda corpus: slipped(corpus, 80, stop=110), -1, 16),
    "15 lines": (lambda corpus: slipped(corpus, 80, stop=95), -1, 5),
    "shuffled": (shuffled, None, 18),
}


def slips_of(corpus):
    return find_slips(
        measure_lines(corpus.source), measure_lines(corpus.target), np.arange(len(corpus))
    )


@pytest.mark.slow
@pytest.mark.parametrize("size", [200, 1000])
@pytest.mark.parametrize(
    ("name", "language"),
    [("ted", "de"), ("ntrex", "zh"), ("ntrex", "fi"), ("tatoeba", "de"), ("tatoeba", "ar")],
)
def test_detection_rates_on_real_text(mirror, name, language, size):
    """With `-s`, this prints the table of the page on checks."""
    whole = load_corpus([name], "en", language)
    generator = random.Random(0)
    parts = [part(whole, generator.randrange(len(whole) - size), size) for _ in range(20)]
    assert not any(check_corpus(corpus) for corpus in parts)
    rates = {}
    for fault, (plant, offset, _) in FAULTS.items():
        results = [slips_of(plant(corpus)) for corpus in parts]
        offsets = [findings[0].evidence.get("offset") for findings in results if findings]
        rates[fault] = offsets.count(offset)
    print(name, language, size, rates)
    assert all(rates[fault] >= fewest for fault, (_, _, fewest) in FAULTS.items())
