import csv
import gzip
import io
import subprocess
import sys
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isolingua as il

PAIRS = [("A fine day.", "Ein schöner Tag."), ('He said "no".', 'Er sagte "nein", laut.')]
BARS = "".join(f"{a} ||| {b}\n" for a, b in PAIRS)
TABS = "".join(f"{a}\t{b}\n" for a, b in PAIRS)


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("text", [BARS, TABS], ids=["bars", "tabs"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: gzip.compress(text.encode("utf-16")),
    ],
    ids=["bom", "utf-16", "crlf", "no final newline", "decomposed", "gzip"],
)
def test_ordinary_files_read_as_the_clean_one(pairs, write, text, save):
    assert pairs(write("text", save(text))) == PAIRS


def test_other_encodings_name_the_line_and_the_option(pairs, write):
    path = write("old.txt", "a ||| b\n" + BARS, "cp1252")
    with pytest.raises(il.InputError, match=r"old.txt, line 2: .*`encoding`"):
        pairs(path)
    assert pairs(path, encoding="cp1252")[1:] == PAIRS


@pytest.mark.parametrize("mark", ["\u2028", "\x85", "\r", "\x0c"])
def test_only_a_line_feed_ends_a_line(pairs, write, mark):
    assert pairs(write("a", f"one{mark}two\n"), write("b", "eins\n")) == [(f"one{mark}two", "eins")]


def test_unequal_files_give_both_counts(pairs, write):
    with pytest.raises(il.InputError, match="a has 100 lines but .*b has 99"):
        pairs(write("a", "x\n" * 100), write("b", "y\n" * 99))


def test_an_empty_side_keeps_its_place_and_gets_no_links(write):
    corpus = il.read_parallel(write("text", "a b ||| c d\n ||| e\n\na ||| c\n"))
    links = il.align(corpus, "forward")
    assert (len(corpus), corpus.empty, len(links)) == (4, 2, 4)
    assert links[1] == links[2] == [] and links[3] == [(0, 0)]


def test_bars_need_no_spaces_but_may_not_repeat(pairs, write):
    assert pairs(write("one", "a|||b\n")) == [("a", "b")]
    with pytest.raises(il.InputError, match="two, line 2: has more than one"):
        pairs(write("two", "a|||b\na ||| b ||| c\n"))


def test_an_open_quote_swallows_nothing(pairs, write):
    assert pairs(write("a.tsv", '"Go on\tLos\n' + TABS)) == [('"Go on', "Los"), *PAIRS]
    with pytest.raises(il.InputError, match="line 2: a quote is not closed"):
        pairs(write("a.csv", 'a b,c d\n"Go on,Los\ne f,g h\n'))


@pytest.mark.parametrize("name, delimiter", [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@pytest.mark.parametrize("header", [[], [("English", "German")]])
def test_spreadsheet_exports(pairs, write, name, delimiter, header):
    assert pairs(write(name, as_csv(header + PAIRS, delimiter=delimiter), "utf-8-sig")) == PAIRS


def test_urls_are_never_taken_for_sentences(pairs, write):
    path = write(
        "web", "".join(f"http://a.example/x\thttp://b.example/y\t{a}\t{b}\n" for a, b in PAIRS)
    )
    assert pairs(path, columns=(2, 3)) == PAIRS
    with pytest.raises(il.InputError, match="has 4 columns"):
        pairs(path)
    with pytest.raises(il.InputError, match="holds URLs"):
        pairs(path, columns=(0, 1))


def test_lists_and_frames(pairs):
    frame = pd.DataFrame(PAIRS, columns=["en", "de"]).assign(note="x")
    assert pairs(PAIRS) == pairs(*zip(*PAIRS, strict=True)) == PAIRS
    assert pairs(frame, columns=("de", "en")) == [(b, a) for a, b in PAIRS]


def test_tmx_keeps_text_after_tags_and_counts_incomplete_units(pairs, write):
    path = write(
        "memory.tmx",
        """<tmx><header srclang="EN"/><body>
        <tu><tuv xml:lang="de-DE"><seg>Ein <hi>guter</hi> Tag</seg></tuv>
            <tuv xml:lang="en-US"><seg>A <bpt>&lt;b&gt;</bpt>good<ept>x</ept> day</seg></tuv></tu>
        <tu><tuv xml:lang="EN"><seg>Alone</seg></tuv></tu></body></tmx>""",
    )
    assert pairs(path) == pairs(path, languages=("en", "DE")) == [("A good day", "Ein guter Tag")]
    assert sum(il.read_parallel(path).skipped.values()) == 1


def test_tmx_entities_are_not_read(pairs, write):
    other = write("other.txt", "private")
    path = write("a.tmx", f'<!DOCTYPE tmx [<!ENTITY x SYSTEM "{other.as_uri()}">]><tmx>&x;</tmx>')
    with pytest.raises(il.InputError, match="entities"):
        pairs(path)


def test_opus_zip_in_either_direction(zipped, pairs, write):
    english, german = ("\n".join(side) for side in zip(*PAIRS, strict=True))
    path = write(
        "de-en.txt.zip", zipped({"README": "", "X.de-en.de": german, "X.de-en.en": english})
    )
    assert pairs(path) == PAIRS
    assert pairs(path, languages=("de", "en")) == [(b, a) for a, b in PAIRS]


def test_endless_lines_and_archives_are_refused(zipped, pairs, write):
    with pytest.raises(il.InputError, match="line 1: longer than 1,000,000"):
        pairs(write("long", "word " * 300_000 + "||| x\n"))
    lines = ("a" * 100_000 + " ||| b\n") * 400
    for bomb in (gzip.compress(lines.encode()), zipped({"x.en": lines, "x.de": ""})):
        with pytest.raises(il.InputError, match="unpacks to more than 200 times"):
            pairs(write("bomb", bomb))


def test_missing_empty_and_damaged_files(pairs, write, tmp_path):
    cases = {
        tmp_path / "absent": "No such file",
        write("empty", ""): "is empty",
        write("cut.gz", gzip.compress(BARS.encode())[:-12]): "cut short",
    }
    for path, cause in cases.items():
        with pytest.raises(il.InputError, match=f"{path.name}: .*{cause}"):
            pairs(path)


characters = st.characters(exclude_categories=["Cs"], exclude_characters="\0\n\ufeff\r")
sentences = st.text(characters).map(lambda s: unicodedata.normalize("NFC", f"a {s} z"))


@given(st.lists(st.tuples(sentences, sentences), min_size=1), st.sampled_from(["utf-8", "utf-16"]))
def test_any_text_survives_two_files_and_csv(pairs, write, rows, encoding):
    sides = [write(f"side{n}", "".join(f"{row[n]}\r\n" for row in rows), encoding) for n in (0, 1)]
    assert pairs(*sides) == rows
    table = write("table.csv", "sep=,\n" + as_csv(rows, quoting=csv.QUOTE_ALL), encoding)
    assert pairs(table, header=False) == rows


@given(st.binary(max_size=60), st.sampled_from(["a.txt", "a.csv", "a.tmx"]))
@pytest.mark.filterwarnings("ignore")
def test_any_bytes_are_read_or_refused_by_name(pairs, write, data, name):
    try:
        assert len(pairs(write(name, data))) > 0
    except il.InputError as error:
        assert name in str(error)


def test_a_header_below_a_title_picks_the_sides(pairs, write):
    rows = [("My corpus", "", ""), ("DE", "nl", "EN"), *((b, "x y", a) for a, b in PAIRS)]
    assert pairs(write("a.csv", as_csv(rows)), languages=("en", "de")) == PAIRS
    assert pairs(write("a.tsv", "target\tsource\nb c\ta d\n")) == [("a d", "b c")]


def test_surplus_blank_lines_at_the_end_are_no_mismatch(pairs, write):
    assert pairs(write("a", "one\n\n \n"), write("b", "eins")) == [("one", "eins")]


@pytest.mark.parametrize("ending", ["\r\n", "\n", "\r", ""])
def test_lone_carriage_returns_end_lines_where_most_do(pairs, write, ending):
    source = write("a", f"one\rtwo\rthree{ending}")
    assert pairs(source, write("b", "1a\n2b\n3c\n"))[1] == ("two", "2b")


def test_one_lone_carriage_return_before_a_final_crlf_is_an_error(pairs, write):
    with pytest.raises(il.InputError, match="line 1: lines end in a lone CR"):
        pairs(write("a", "one\rtwo\r\n"), write("b", "eins\rzwei\r\n"))


def test_each_file_may_have_its_own_encoding(pairs, cases, write, zipped):
    paths = [cases / "mixed-encodings.en", cases / "mixed-encodings.de"]
    archive = write("a.zip", zipped({path.name: path.read_bytes() for path in paths}))
    expected = [("The café isn’t open", "Die Tür")]
    assert pairs(*paths, encoding=("utf-8", "cp1252")) == expected
    assert pairs(archive, encoding=[None, "cp1252"]) == expected
    with pytest.raises(il.InputError, match="is one file, so `encoding` must be one name"):
        pairs(write("a", BARS), encoding=("utf-8", "cp1252"))


@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_overrides_the_option(pairs, write, saved_as):
    assert pairs(write("a", BARS, saved_as), encoding="cp1252") == PAIRS


@pytest.mark.parametrize("encoding", [None, "utf-16"])
def test_utf16_without_a_mark_needs_its_byte_order(pairs, write, encoding):
    path = write("a", "a ||| b\n", "utf-16-le")
    with pytest.raises(il.InputError, match="line 1: .*utf-16-le"):
        pairs(path, encoding=encoding)
    assert pairs(path, encoding="utf-16-le") == [("a", "b")]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("byte, cause", [(b"\xfc", "not UTF-8"), (b"\0", "holds a NUL")])
def test_bad_bytes_far_into_a_file_name_their_line(pairs, write, ending, byte, cause):
    path = write("a", (BARS * 5000).replace("\n", ending).encode() + b"a ||| b" + byte + b"c")
    with pytest.raises(il.InputError, match=f"line 10001: {cause}"):
        pairs(path)


@pytest.mark.parametrize("encoding", ["nonsense", "hex", "idna"])
def test_an_unknown_encoding_is_named(pairs, write, encoding):
    with pytest.raises(il.InputError, match="unknown encoding"):
        pairs(write("a", BARS), encoding=encoding)


def test_line_numbers_are_no_words(cases):
    corpus = il.read_parallel(cases / "ids.en", cases / "ids.de")
    assert corpus.source == ["The ferry leaves .", "We wait ."]
    assert il.read_links(cases / "ids.links", corpus)[1] == [(0, 0), (1, 1), (2, 2)]


@pytest.mark.parametrize("form", ["{}. {}", "{} {}", "({}) {}", "{}|{}"])
def test_typed_numbers_are_dropped_with_a_warning(pairs, write, form):
    text = "".join(form.format(number, "a b\n") for number in (1, 2, 3))
    with pytest.warns(il.InputWarning, match="its lines are numbered"):
        assert pairs(write("a", text), ["c"] * 3) == [("a b", "c")] * 3


def test_sentences_may_begin_with_numbers(pairs, write):
    lines = ["1 cup of milk", "2 eggs", "1 lemon"]
    assert pairs(write("a", "\n".join(lines)), lines) == list(zip(lines, lines, strict=True))


def test_ids_in_another_order_are_an_error(pairs, write):
    with pytest.raises(il.InputError, match="sentence 1: has the id 's1', but 's2'"):
        pairs(write("a", "s1\tone\ns2\ttwo\n"), write("b", "s2\tzwei\ns1\teins\n"))


@pytest.mark.parametrize(
    "arguments, options, cause",
    [
        ((5,), {}, "`source` must be"),
        ((["a"], 5), {}, "`target` must be"),
        (([1], ["a"]), {}, r"the source\[0\] is 1, not a string"),
        ((["a"], {"a": "b"}), {}, "must be a list of sentences"),
        ((b"a.txt",), {}, "must be a file, a frame or a list"),
        ((PAIRS,), {"columns": (0, 1.5)}, "columns must be two"),
        ((PAIRS,), {"languages": ("en", None)}, "is None, not a string"),
        ((PAIRS,), {"languages": ["en"]}, "languages must be two"),
        ((PAIRS,), {"encoding": ["utf-8"]}, "encoding must be one name, or two"),
        ((PAIRS,), {"header": "no"}, "`header` must be"),
    ],
)
def test_wrong_types_are_input_errors(arguments, options, cause):
    with pytest.raises(il.InputError, match=cause):
        il.read_parallel(*arguments, **options)


@pytest.mark.slow
def test_plain_text_is_read_from_a_pipe_and_without_heavy_imports(write):
    program = (
        "import sys, isolingua as il; "
        "print(len(il.read_parallel('/dev/stdin')), len(il.read_parallel(*sys.argv[1:]))); "
        "print({'pandas', 'openpyxl', 'pyarrow'} & set(sys.modules))"
    )
    if sys.platform == "win32":
        pytest.skip("Windows has no /dev/stdin")
    command = [sys.executable, "-c", program, write("a", "one"), write("b", "eins")]
    output = subprocess.run(command, input=(BARS * 5000).encode(), capture_output=True, check=True)
    assert output.stdout.split() == [b"10000", b"1", b"set()"]
