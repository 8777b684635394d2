import csv
import gzip
import io
import unicodedata
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isolingua as il

PAIRS = [("A fine day.", "Ein schöner Tag."), ('He said "no".', 'Er sagte "nein", laut.')]
BARS = "".join(f"{a} ||| {b}\n" for a, b in PAIRS)
TABS = "".join(f"{a}\t{b}\n" for a, b in PAIRS)


def pairs(*arguments, **options):
    corpus = il.read_parallel(*arguments, **options)
    return list(zip(corpus.source, corpus.target, strict=True))


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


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
def test_ordinary_files_read_as_the_clean_one(write, text, save):
    assert pairs(write("text", save(text))) == PAIRS


def test_other_encodings_name_the_line_and_the_option(write):
    path = write("old.txt", "a ||| b\n" + BARS, "cp1252")
    with pytest.raises(il.InputError, match=r"old.txt, line 2: .*`encoding`"):
        pairs(path)
    assert pairs(path, encoding="cp1252")[1:] == PAIRS


@pytest.mark.parametrize("mark", ["\u2028", "\x85", "\r", "\x0c"])
def test_only_a_line_feed_ends_a_line(write, mark):
    assert pairs(write("a", f"one{mark}two\n"), write("b", "eins\n")) == [(f"one{mark}two", "eins")]


def test_unequal_files_give_both_counts(write):
    with pytest.raises(il.InputError, match="a has 100 lines but .*b has 99"):
        pairs(write("a", "x\n" * 100), write("b", "y\n" * 99))


def test_an_empty_side_keeps_its_place_and_gets_no_links(write):
    corpus = il.read_parallel(write("text", "a b ||| c d\n ||| e\n\na ||| c\n"))
    links = il.align(corpus, "forward")
    assert (len(corpus), corpus.empty, len(links)) == (4, 2, 4)
    assert links[1] == links[2] == [] and links[3] == [(0, 0)]


def test_bars_need_no_spaces_but_may_not_repeat(write):
    assert pairs(write("one", "a|||b\n")) == [("a", "b")]
    with pytest.raises(il.InputError, match="two, line 2: has more than one"):
        pairs(write("two", "a|||b\na ||| b ||| c\n"))


def test_an_open_quote_swallows_nothing(write):
    assert pairs(write("a.tsv", '"Go on\tLos\n' + TABS)) == [('"Go on', "Los"), *PAIRS]
    with pytest.raises(il.InputError, match="line 2: a quote is not closed"):
        pairs(write("a.csv", 'a b,c d\n"Go on,Los\ne f,g h\n'))


@pytest.mark.parametrize("name, delimiter", [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@pytest.mark.parametrize("header", [[], [("English", "German")]])
def test_spreadsheet_exports(write, name, delimiter, header):
    assert pairs(write(name, as_csv(header + PAIRS, delimiter=delimiter), "utf-8-sig")) == PAIRS


def test_urls_are_never_taken_for_sentences(write):
    path = write(
        "web", "".join(f"http://a.example/x\thttp://b.example/y\t{a}\t{b}\n" for a, b in PAIRS)
    )
    assert pairs(path, columns=(2, 3)) == PAIRS
    with pytest.raises(il.InputError, match="has 4 columns"):
        pairs(path)
    with pytest.raises(il.InputError, match="holds URLs"):
        pairs(path, columns=(0, 1))


def test_lists_and_frames():
    frame = pd.DataFrame(PAIRS, columns=["en", "de"]).assign(note="x")
    assert pairs(PAIRS) == pairs(*zip(*PAIRS, strict=True)) == PAIRS
    assert pairs(frame, columns=("de", "en")) == [(b, a) for a, b in PAIRS]


def test_tmx_keeps_text_after_tags_and_counts_incomplete_units(write):
    path = write(
        "memory.tmx",
        """<tmx><header srclang="EN"/><body>
        <tu><tuv xml:lang="de-DE"><seg>Ein <hi>guter</hi> Tag</seg></tuv>
            <tuv xml:lang="en-US"><seg>A <bpt>&lt;b&gt;</bpt>good<ept>x</ept> day</seg></tuv></tu>
        <tu><tuv xml:lang="EN"><seg>Alone</seg></tuv></tu></body></tmx>""",
    )
    assert pairs(path) == pairs(path, languages=("en", "DE")) == [("A good day", "Ein guter Tag")]
    assert sum(il.read_parallel(path).skipped.values()) == 1


def test_tmx_entities_are_not_read(write):
    other = write("other.txt", "private")
    path = write("a.tmx", f'<!DOCTYPE tmx [<!ENTITY x SYSTEM "{other.as_uri()}">]><tmx>&x;</tmx>')
    with pytest.raises(il.InputError, match="entities"):
        pairs(path)


def test_opus_zip_in_either_direction(write):
    english, german = ("\n".join(side) for side in zip(*PAIRS, strict=True))
    path = write(
        "de-en.txt.zip", zipped({"README": "", "X.de-en.de": german, "X.de-en.en": english})
    )
    assert pairs(path) == PAIRS
    assert pairs(path, languages=("de", "en")) == [(b, a) for a, b in PAIRS]


def test_endless_lines_and_archives_are_refused(write):
    with pytest.raises(il.InputError, match="line 1: longer than 1,000,000"):
        pairs(write("long", "word " * 300_000 + "||| x\n"))
    lines = ("a" * 100_000 + " ||| b\n") * 400
    for bomb in (gzip.compress(lines.encode()), zipped({"x.en": lines, "x.de": ""})):
        with pytest.raises(il.InputError, match="unpacks to more than 200 times"):
            pairs(write("bomb", bomb))


def test_missing_empty_and_damaged_files(write, tmp_path):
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
def test_any_text_survives_two_files_and_csv(write, rows, encoding):
    sides = [write(f"side{n}", "".join(f"{row[n]}\r\n" for row in rows), encoding) for n in (0, 1)]
    assert pairs(*sides) == rows
    table = write("table.csv", "sep=,\n" + as_csv(rows, quoting=csv.QUOTE_ALL), encoding)
    assert pairs(table, header=False) == rows


@given(st.binary(max_size=60), st.sampled_from(["a.txt", "a.csv", "a.tmx"]))
@pytest.mark.filterwarnings("ignore")
def test_any_bytes_are_read_or_refused_by_name(write, data, name):
    try:
        assert len(pairs(write(name, data))) > 0
    except il.InputError as error:
        assert name in str(error)


def test_a_header_below_a_title_picks_the_sides(write):
    rows = [("My corpus", "", ""), ("DE", "nl", "EN"), *((b, "x y", a) for a, b in PAIRS)]
    assert pairs(write("a.csv", as_csv(rows)), languages=("en", "de")) == PAIRS
    assert pairs(write("a.tsv", "target\tsource\nb c\ta d\n")) == [("a d", "b c")]


def test_surplus_blank_lines_at_the_end_are_no_mismatch(write):
    assert pairs(write("a", "one\n\n \n"), write("b", "eins")) == [("one", "eins")]
