import random

import pytest

import isolingua as il
from isolingua.datasets.corpora import load_corpus
from isolingua.text.checks import check_before_aligning, check_corpus
from isolingua.text.corpus import Corpus

CHINESE = "我们今天下午在图书馆读了一本书。"


@pytest.fixture(scope="module")
def sample():
    return load_corpus(["sample"], "en", "de")


@pytest.fixture
def english(sample):
    return list(sample.source[:600])


@pytest.fixture
def german(sample):
    return list(sample.target[:600])


def only_finding(source, target, kind, tokenizer=None):
    findings = check_corpus(Corpus(source, target), tokenizer)
    assert findings.kinds == [kind]
    return findings[0]


@pytest.mark.parametrize("language", ["de", "nl", "ar"])
def test_the_sample_is_clean(language):
    corpus = load_corpus(["sample"], "en", language)
    assert repr(check_corpus(corpus, "words")) == f"No findings in {len(corpus):,} pairs"


@pytest.mark.parametrize("size", [0, 1, 2, 5, 29, 30, 60])
def test_small_corpora_are_quiet(english, german, size):
    for start in range(0, 500, 50):
        lines = slice(start, start + size)
        assert not check_corpus(Corpus(english[lines], german[lines]))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_odd_text_breaks_no_check():
    generator = random.Random(0)
    pieces = ["", "", "a", "7", "?", " ", "\n", "😀", "书", "Ã©", "long " * 40]
    for _ in range(40):
        size = generator.choice([1, 30, 120])
        source = generator.choices(generator.sample(pieces, 2), k=size)
        target = generator.choices(generator.sample(pieces, 3), k=size)
        assert check_corpus(Corpus(source, target), "words").pairs == size


@pytest.mark.parametrize("copied", [600, 180])
def test_identical_sides_give_their_share(english, german, copied):
    finding = only_finding(english, english[:copied] + german[copied:], "same language")
    assert finding.evidence["share"] == pytest.approx(copied / 600, abs=0.01)
    assert f"({copied / 600:.0%}) are identical" in finding.message


def test_other_wordings_in_one_language_are_the_same_language(german):
    reworded = [" ".join(["Also", *reversed(line.split())]) for line in german]
    assert only_finding(german, reworded, "same language").evidence["overlap"] > 0.72


def test_copies_are_counted(english, german):
    lines = [*range(420), *[3, 50, 99] * 60]
    random.Random(0).shuffle(lines)
    finding = only_finding([english[n] for n in lines], [german[n] for n in lines], "copies")
    assert finding.evidence == {"count": 180, "share": 0.3, "originals": 3}


@pytest.mark.parametrize(("start", "stop"), [(300, 600), (0, 100), (200, 260), (560, 600)])
def test_swapped_sides_are_placed(english, german, start, stop):
    source = english[:start] + german[start:stop] + english[stop:]
    target = german[:start] + english[start:stop] + german[stop:]
    evidence = only_finding(source, target, "swapped sides").evidence
    assert evidence["first_line"] == pytest.approx(start + 1, abs=5)
    assert evidence["last_line"] == pytest.approx(stop, abs=5)


def test_empty_sides_are_counted_and_blank_rows_are_not(english, german):
    german[4::5] = [""] * 120
    evidence = only_finding(english, german, "empty sides").evidence
    assert evidence == {"count": 120, "share": 0.2, "first_line": 5}
    english[4::5] = [""] * 120
    assert not check_corpus(Corpus(english, german))


@pytest.mark.parametrize(
    ("text", "written", "read", "cause"),
    [
        ("Das Café ist schön.", "utf-8", "cp1252", "Windows-1252"),
        ("It’s “fine”.", "utf-8", "latin-1", "Latin-1"),
        ("Žluťoučký pes", "utf-8", "cp1250", "Windows-1250"),
        ("Привет, мир", "utf-8", "cp1251", "Windows-1251"),
        ("مرحبا بالعالم", "utf-8", "cp1256", "Windows-1256"),
        ("Das Café ist schön.", "utf-8", "mac_roman", "Mac Roman"),
        ("读 书", "utf-8", "latin-1", "Latin-1"),
        ("Привет, мир", "cp1251", "latin-1", "another script"),
        ("Das Café ist schön.", "cp1252", "utf-8", "replaced by \ufffd"),
        ("Привет тебе, мир", "ascii", "ascii", "replaced by ?"),
    ],
)
def test_mojibake_names_its_cause_and_first_line(text, written, read, cause):
    garbled = text.encode(written, "replace").decode(read, "replace")
    finding = only_finding(["a", "b", "c"], [text, garbled, garbled], "mojibake")
    assert finding.evidence == {"side": "target", "count": 2, "first_line": 2}
    assert cause in finding.message


def garble(line):
    return line.encode().decode("latin-1")


@pytest.mark.parametrize("work", [il.align, il.cached_align, il.train_aligner, il.build_lexicon])
def test_text_read_in_the_wrong_encoding_is_refused(english, german, work, empty_cache):
    first_line = [line.isascii() for line in german].index(False) + 1
    with pytest.raises(il.InputError, match=f"target lines.*first line {first_line} .*`encoding`"):
        work(Corpus(english, [garble(line) for line in german]))


def with_garbled_lines(lines, count):
    return [garble(f"{line} Schön.") for line in lines[:count]] + lines[count:]


def test_a_few_garbled_lines_amid_sound_ones_are_not_refused(english, german):
    assert not check_corpus(Corpus(english, with_garbled_lines(german, 1)))
    with pytest.warns(il.InputWarning, match="mojibake: 12 of the target lines"):
        check_before_aligning(Corpus(english, with_garbled_lines(german, 12)))
    with pytest.raises(il.InputError, match="30 of the target lines"):
        check_before_aligning(Corpus(english, with_garbled_lines(german, 30)))


def test_a_few_garbled_lines_are_refused_where_they_are_all_that_is_not_ascii(english, german):
    plain = [line.encode("ascii", "ignore").decode() for line in english]
    with pytest.raises(il.InputError, match="12 of the source lines"):
        check_before_aligning(Corpus(with_garbled_lines(plain, 12), german))


@pytest.mark.parametrize("text", ["Er sagte Spaß“", "CAFÉ»", "SÃO PAULO", "Ні", "Ві", "Что???"])
def test_good_text_that_happens_to_be_utf8_is_no_mojibake(text):
    assert not check_corpus(Corpus(["a"], [text]))


@pytest.mark.parametrize("tokenizer", [None, "words", "icu"])
@pytest.mark.parametrize("line", [CHINESE, "私は東京の学生です。", "ผมชอบกินข้าวผัดมากที่สุดในโลก"])
def test_the_first_unsegmented_line_is_named(english, german, tokenizer, line):
    german[590:] = [line] * 10
    evidence = only_finding(english, german, "unsegmented lines", tokenizer).evidence
    assert evidence == {"side": "target", "count": 10, "first_line": 591}


def test_a_side_in_raw_chinese_is_a_fault_only_for_tokenizers_that_need_spaces():
    raw = Corpus(["We read a book."], [CHINESE])
    assert not check_corpus(raw)
    assert not check_corpus(raw, "icu")
    assert "icu tokenizer" in check_corpus(raw, "words")[0].message
    assert not check_corpus(Corpus(["We read a book."], ["我们 读 了 一本 书 。"]), "words")


def test_findings_print_warn_and_stay_text_in_html():
    corpus = Corpus(["<script>"] * 50, ["x"] * 50)
    findings = check_corpus(corpus)
    assert repr(findings).startswith("1 finding in 50 pairs\n- copies: 49 pairs (98%)")
    assert "&lt;script&gt;" in findings._repr_html_()
    with pytest.warns(il.InputWarning, match="copies: 49 pairs") as caught:
        check_before_aligning(corpus)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check_corpus("corpus.tsv"), "read_parallel"),
        (lambda: check_corpus(Corpus(["a"], ["b"]), "moses"), "tokenizer must be one of"),
        (lambda: check_corpus(Corpus(["a", "b"], ["c"])), "2 lines and the target 1"),
        (lambda: check_corpus(Corpus(["a", "b"], ["c", None])), r"target\[1\] is None"),
        (lambda: check_corpus(Corpus(["a"], ["caf\udce9"])), "wrong encoding"),
    ],
)
def test_wrong_arguments_are_input_errors(call, message):
    with pytest.raises(il.InputError, match=message):
        call()
