import codecs
import csv
import errno
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isolingua.errors import InputError, InputWarning
from isolingua.lexicon import export
from isolingua.lexicon.export import WRITERS, check_path, delimited, save_table, workbook

LANGUAGES = ("en", "de")
XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
FORMULAS = ["=1+1", "+49", "-ing", "@home", " =A1", '=HYPERLINK("x")']
CONVERTED = ["true", "FALSE", "007", "1-2", "1/2", "1e5", "3.10", "12:30", "50%", "march 1", "#N/A"]
PLAIN = [
    "NA",
    "null",
    "2020",
    "may",
    "covid-19",
    "<b>&amp;</b>",
    "<r>x & y</r>",
    "]]>",
    "{=A1}",
    "http://example.org",
    '"quoted',
    "a,b;c",
    "كتاب\u200f",
    "می\u200cخواهم",
    "𠮷",
]


def entries(words):
    """A lexicon in which each word is its own translation and example."""
    table = pd.DataFrame({"word": pd.Series(words, dtype=object)})
    return table.assign(
        translation=table["word"],
        rank=1,
        confidence=np.float32(0.1),
        score=-0.5,
        example_source=table["word"],
        example_target=None,
        attested=True,
    )


def rows_of(path):
    """The rows of a TSV, CSV or XLSX file, without the header."""
    if path.suffix == ".xlsx":
        return list(openpyxl.load_workbook(path).active.values)[1:]
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream, delimiter="\t" if path.suffix == ".tsv" else ","))[1:]


def saved_words(words, path):
    save_table(entries(words), path, LANGUAGES)
    if path.suffix == ".tbx":
        return [term.text for term in ElementTree.parse(path).iter("term")][::2]
    return [row[0] for row in rows_of(path)]


@pytest.mark.parametrize("suffix", [".xlsx", ".tbx"])
def test_typed_forms_keep_every_word_as_it_is(suffix, tmp_path):
    words = FORMULAS + CONVERTED + PLAIN
    assert saved_words(words, tmp_path / f"a{suffix}") == words


def test_tsv_changes_nothing_but_formulas(tmp_path):
    assert saved_words(CONVERTED + PLAIN, tmp_path / "a.tsv") == CONVERTED + PLAIN
    assert saved_words(FORMULAS, tmp_path / "a.tsv") == [f"'{word}" for word in FORMULAS]


def test_csv_guards_what_excel_would_run_or_convert(tmp_path):
    path = tmp_path / "a.csv"
    assert saved_words(PLAIN, path) == PLAIN
    assert saved_words(FORMULAS, path) == [f"'{word}" for word in FORMULAS]
    assert saved_words(CONVERTED, path) == [f"\t{word}" for word in CONVERTED]
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    assert path.read_bytes().count(b"\r\n") == len(CONVERTED) + 1


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx", ".tbx"])
def test_a_control_character_becomes_a_space(suffix, tmp_path):
    words = [f"a{character}b" for character in "\0\t\n\r\x0b\x1b\x85\u2028\ud800\uffff"]
    assert saved_words(words, tmp_path / f"a{suffix}") == ["a b"] * len(words)


@given(st.lists(st.text(), min_size=1, max_size=5), st.sampled_from([".tsv", ".csv", ".tbx"]))
def test_any_text_gives_one_entry_for_each_row(tmp_path, words, suffix):
    words = [f"{word}a" for word in words]
    assert len(saved_words(words, tmp_path / f"a{suffix}")) == len(words)


def test_numbers_stay_numbers_in_every_block_of_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_ROWS", 2)
    save_table(entries(list("abcde")), tmp_path / "a.tsv")
    expected = [[word, word, "1", "0.1", "-0.5", word, "", "True"] for word in "abcde"]
    assert rows_of(tmp_path / "a.tsv") == expected


def test_a_workbook_has_typed_cells_and_a_fixed_header(tmp_path):
    save_table(entries(["=1+1", "#N/A"]).assign(score=[np.nan, -np.inf]), tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [cell.value for cell in sheet[2]] == ["=1+1", "=1+1", 1, 0.1, None, "=1+1", None, True]
    assert [cell.data_type for cell in sheet["A"]] == ["s", "s", "s"]
    assert sheet["E3"].value == "-inf"
    assert sheet.freeze_panes == "A2"
    assert sheet.auto_filter.ref == "A1:H3"


def test_entries_past_the_last_row_go_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 2)
    with pytest.warns(InputWarning, match="3 sheets"):
        save_table(entries(list("abcde")), tmp_path / "a.xlsx")
    sheets = pd.read_excel(tmp_path / "a.xlsx", sheet_name=None)
    assert [list(sheet["word"]) for sheet in sheets.values()] == [["a", "b"], ["c", "d"], ["e"]]


def test_a_cell_too_long_for_excel_is_refused(tmp_path):
    table = entries(["a"]).assign(example_source="𠮷" * 20_000)
    with pytest.raises(InputError, match="a.xlsx: a cell of 'example_source'"):
        save_table(table, tmp_path / "a.xlsx")


def test_a_termbase_holds_written_forms_contexts_and_notes(tmp_path):
    table = entries(["houses", "fbi"]).assign(
        translation=["häuser", "fbi"],
        translation_written=["Häuser", None],
        translation_count=[2, 1],
        example_target=["Zwei Häuser.", None],
        attested=[True, False],
    )
    save_table(table, tmp_path / "a.tbx", ("English", "de_ch"))
    root = ElementTree.parse(tmp_path / "a.tbx").getroot()
    first, second = root.findall("text/body/termEntry")
    assert root.get("type") == "TBX-Basic"
    assert first.get("id") != second.get("id")
    assert [side.get(XML_LANGUAGE) for side in first.iter("langSet")] == ["en", "de-CH"]
    german = [part.text for part in first.find("langSet[2]/tig")]
    assert german == ["Häuser", "Zwei Häuser.", "occurrences: 2"]
    assert first.findtext("note") == "rank: 1; confidence: 0.1; score: -0.5"
    assert second.findtext("langSet[2]/tig/term") == "fbi"
    assert "a guess from vectors alone" in second.findtext("note")


@pytest.mark.parametrize("languages", [(None, "de"), ('"><', "?")])
def test_a_termbase_without_languages_is_refused(languages, tmp_path):
    with pytest.raises(InputError, match="--languages"):
        save_table(entries(["a"]), tmp_path / "a.tbx", languages)


def test_an_empty_lexicon_is_a_header_but_no_termbase(tmp_path):
    for suffix in (".tsv", ".csv", ".xlsx"):
        assert saved_words([], tmp_path / f"a{suffix}") == []
    with pytest.raises(InputError, match="a.tbx: the lexicon has no entries"):
        saved_words([], tmp_path / "a.tbx")


@pytest.mark.parametrize("name", ["a.xls", "a", "a.tsv.gz"])
def test_an_unknown_suffix_is_refused_with_the_choices(name, tmp_path):
    with pytest.raises(InputError, match=".tsv, .csv, .xlsx, .tbx, .html"):
        check_path(tmp_path / name)


def test_a_folder_or_a_path_through_a_file_is_refused(tmp_path, write):
    write("folder.tsv/file", "")
    with pytest.raises(InputError, match="is a folder"):
        check_path(tmp_path / "folder.tsv")
    with pytest.raises(InputError, match="is a file"):
        check_path(tmp_path / "folder.tsv/file/a.tsv")


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_failed_write_leaves_the_old_file_alone(suffix, tmp_path, monkeypatch):
    path = tmp_path / "new folder" / f"A{suffix.upper()}"
    save_table(entries(["old"]), path, LANGUAGES)
    before = path.read_bytes()
    write = WRITERS[suffix]

    def fill_the_disk(*arguments):
        write(*arguments)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setitem(export.WRITERS, suffix, fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        save_table(entries(["new"]), path, LANGUAGES)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == before
