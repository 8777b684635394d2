"""Packings, archives and folders, their limits, and the forms that are only named."""

import bz2
import gzip
import io
import lzma
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

import isolingua as il
from isolingua.io import files
from isolingua.io.opus import stream_opus_pairs
from isolingua.io.text import read_texts
from isolingua.io.vectors import read_vectors

TEXT = "a house,ein Haus\na door,eine Tür\n".encode()
PAIRS = [("a house", "ein Haus"), ("a door", "eine Tür")]


def zstd_compress(data):
    packed = io.BytesIO()
    with xopen(packed, "wb", threads=0, format="zst") as stream:
        stream.write(data)
    return packed.getvalue()


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstd_compress,
}


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(files, "FREE_EXPANSION", 1000)


@pytest.mark.parametrize("suffix", PACKERS)
def test_packed_files_are_read_and_cut_ones_refused(pairs, write, suffix):
    packed = PACKERS[suffix](TEXT)
    assert pairs(write(f"a.csv.{suffix}", packed)) == PAIRS
    for broken in (packed[:-12], packed[:10] + b"\xff" * 40):
        with pytest.raises(il.InputError, match="cut short or damaged"):
            pairs(write("broken", broken))


def test_the_content_says_whether_a_file_is_compressed(pairs, write):
    assert pairs(str(write("unpacked-by-a-browser.csv.gz", TEXT))) == PAIRS
    assert pairs(write("a.csv", gzip.compress(TEXT))) == PAIRS


def test_a_single_file_is_found_inside_an_archive(pairs, write, zipped, workbook):
    members = {"README.md": b"", "__MACOSX/._a.csv": b"", "data/a.csv.gz": gzip.compress(TEXT)}
    assert pairs(write("a.zip", zipped(members))) == PAIRS
    assert pairs(write("a.tgz", tarred(members))) == PAIRS
    assert pairs(write("b.zip", zipped({"a.xlsx": workbook(PAIRS).read_bytes()}))) == PAIRS


@pytest.mark.parametrize("form", [*PACKERS, "zip", "tar", "twice", "inside zip"])
def test_every_container_has_a_limit(pairs, write, zipped, low_limit, form):
    packers = PACKERS | {
        "zip": lambda data: zipped({"a": data}),
        "tar": lambda data: tarred({"a": data}),
        "twice": lambda data: gzip.compress(gzip.compress(data)),
        "inside zip": lambda data: zipped({"a.gz": gzip.compress(data)}),
    }
    bomb = packers[form]((b"a" * 9999 + b" ||| b\n") * 100)
    with pytest.raises(il.InputError, match="unpacks to more than 200 times"):
        pairs(write("bomb", bomb))


def test_workbooks_and_parquet_have_the_limit_too(pairs, workbook, parquet, low_limit):
    long_text = "a" * 30_000
    for path in (workbook([[long_text, "b"]] * 200), parquet([{"en": long_text, "de": "b"}] * 200)):
        with pytest.raises(il.InputError, match="unpacks to more than 200 times"):
            pairs(path)


def test_endless_layers_are_refused(pairs, write, zipped):
    for pack in (gzip.compress, lambda data: zipped({"a": data})):
        data = TEXT
        for _ in range(6):
            data = pack(data)
        with pytest.raises(il.InputError, match="packed more than 3 times"):
            pairs(write("a", data))


def test_cut_workbooks_and_parquet(pairs, write, workbook, parquet):
    for path in (workbook(PAIRS), parquet([{"en": "a", "de": "b"}])):
        with pytest.raises(il.InputError, match="cut short or damaged"):
            pairs(write("cut", path.read_bytes()[:-30]))


@pytest.mark.parametrize(
    "content, form",
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".xls"),
        (b"7z\xbc\xaf\x27\x1c", "7z"),
        ("a b".encode("utf-32"), "UTF-32"),
        (b"{\\rtf1 a b}", "RTF"),
        (b"<!DOCTYPE html>\n<title>Not found</title>", "HTML page"),
        (b"<html><body>Sign in</body></html>", "HTML page"),
        (b"<Error><Code>Gone</Code></Error>", "error page"),
        (b"404: Not Found", "error message"),
        (b'<?xml version="1.0"?><resources/>', "root <resources>"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"1\n00:00:01,000 --> 00:00:02,000\nHello\n", "subtitles"),
        ({"word/document.xml": ""}, ".docx"),
        ({"META-INF/manifest.xml": ""}, ".ods"),
    ],
)
def test_other_forms_are_named_by_every_reader(write, zipped, content, form):
    path = write("a.txt", zipped(content) if isinstance(content, dict) else content)
    for read in (il.read_parallel, il.read_dictionary, read_texts, read_vectors):
        with pytest.raises(il.InputError, match=f"a.txt: is .*{form}"):
            read(path)


@pytest.mark.parametrize("start", ["<html>", "<Error>", '{"a":', "PAR1", "[1]", "msgid", "BZh9"])
def test_sentences_are_not_taken_for_other_forms(pairs, write, start):
    path = write("a", f"{start} one ||| eins\n")
    assert pairs(path, keep_markup=True) == [(f"{start} one", "eins")]


def test_a_folder_is_a_set_of_languages(pairs, write):
    for name, text in {"deu_Latn": "Haus", "eng_Latn": "house", "fra_Latn": "maison"}.items():
        folder = write(f"flores/{name}.devtest", text).parent
    assert pairs(folder, languages=("fr", "de")) == [("maison", "Haus")]
    with pytest.raises(il.InputError, match="holds deu_Latn.devtest, .*`languages`"):
        pairs(folder)
    with pytest.raises(il.InputError, match="has no file in pl"):
        pairs(folder, languages=("en", "pl"))
    write("flores/deu_Latn.dev", "Heim")
    with pytest.raises(il.InputError, match="several files in de"):
        pairs(folder, languages=("en", "de"))


@pytest.mark.parametrize("code", ["de", "id", "zh_cn", "pt_br"])
def test_an_opus_zip_is_streamed(write, zipped, code):
    members = {"LICENSE": "", "README": "", f"X.{code}-en.ids": "", f"X.{code}-en.xml": ""}
    members[f"X.tok.{code}-en.en"] = " one &amp;\ntwo\n"
    members[f"X.tok.{code}-en.{code}"] = "eins\nzwei\n\n"
    path = write("a.zip", zipped(members))
    assert next(stream_opus_pairs(path, (code, "en"))) == ("eins", "one &amp;")
    assert list(stream_opus_pairs(path, None)) == [("one &amp;", "eins"), ("two", "zwei")]


def test_a_stream_of_unequal_files_ends_in_an_error(write, zipped):
    stream = stream_opus_pairs(
        write("a.zip", zipped({"a.en": "a\nb\nc", "a.de": "x"})), ("en", "de")
    )
    assert next(stream) == ("a", "x")
    with pytest.raises(il.InputError, match="have 3 and 1 lines"):
        next(stream)


@given(st.data())
@pytest.mark.filterwarnings("ignore")
def test_a_damaged_file_of_any_form_is_read_or_refused_by_name(cases, write, data):
    original = data.draw(st.sampled_from(sorted(cases.glob("[a-z]*"))))
    content = bytearray(original.read_bytes())
    start = data.draw(st.integers(0, len(content)))
    content[start : start + data.draw(st.integers(0, 20))] = data.draw(st.binary(max_size=4))
    path = write(original.name, bytes(content))
    for read in (il.read_parallel, il.read_dictionary, read_texts, read_vectors):
        try:
            assert read(path) is not None
        except il.InputError as error:
            assert original.name in str(error)
