import csv
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import isolingua as il
from isolingua.lexicon.export import save_table, workbook

STORED = Path(__file__).parent / "format-1"
SUFFIXES = [".tsv", ".csv", ".xlsx"]
AWKWARD = ["null", "NA", "nan", "007", "true", "1-2", "=1+1", "'=1", "x;=1", '"a', "#N/A", "1e5"]


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def write_rows(path, rows, encoding="utf-8", **options):
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, **options).writerows(rows)
    return path


@pytest.fixture
def rows(french_lexicon, tmp_path):
    french_lexicon.save(tmp_path / "saved.csv")
    return read_rows(tmp_path / "saved.csv")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_released_export_opens_whole(suffix, tmp_path):
    lexicon = il.load_lexicon(STORED / f"lexicon{suffix}", ("en", "de"))
    expected = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))
    assert lexicon.table.to_dict("records") == expected
    lexicon.save(tmp_path / "a.tbx")
    assert "<term>Haus</term>" in (tmp_path / "a.tbx").read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_lexicon_comes_back_as_it_was_saved(french_lexicon, suffix, tmp_path):
    french_lexicon.save(tmp_path / f"a{suffix}")
    loaded = il.load_lexicon(tmp_path / f"a{suffix}")
    pd.testing.assert_frame_equal(loaded.table, french_lexicon.table)
    assert loaded.languages == ("en", "fr")
    pd.testing.assert_frame_equal(loaded.by_base_form().table, french_lexicon.by_base_form().table)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_word_stays_text(suffix, tmp_path):
    table = pd.DataFrame({"word": AWKWARD, "translation": AWKWARD, "score": -0.5})
    save_table(table, tmp_path / f"a{suffix}")
    pd.testing.assert_frame_equal(il.load_lexicon(tmp_path / f"a{suffix}").table, table)


def test_a_mappings_columns_come_back(french_lexicon, tmp_path):
    table = french_lexicon.table.assign(sense=1, score=float("nan"), word_links=4, encoded=0)
    save_table(table, tmp_path / "lexicon.tsv")
    pd.testing.assert_frame_equal(il.load_lexicon(tmp_path / "lexicon.tsv").table, table)


def test_further_sheets_are_read(french_lexicon, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 20)
    with pytest.warns(il.InputWarning, match="sheets"):
        french_lexicon.save(tmp_path / "a.xlsx")
    pd.testing.assert_frame_equal(il.load_lexicon(tmp_path / "a.xlsx").table, french_lexicon.table)


def test_a_sheet_that_a_french_spreadsheet_saved(french_lexicon, rows, tmp_path):
    for row in rows[1:]:
        row[3] = row[3].replace(".", ",")
        row[12] = "VRAI"
    rows = [["Glossaire"], [], [name.title() for name in rows[0]], *rows[1:], [""] * 17]
    path = write_rows(tmp_path / "A.CSV", rows, "cp1252", delimiter=";")
    with pytest.raises(il.InputError, match="`encoding`"):
        il.load_lexicon(path)
    loaded = il.load_lexicon(path, encoding="cp1252")
    pd.testing.assert_frame_equal(loaded.table, french_lexicon.table)


def test_a_csv_that_was_saved_as_a_workbook_loses_its_guards(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["My notes"])
    sheet = book.create_sheet("glossary")
    for row in (["word", "translation"], ["'-ing", "\t007"], [12, 12]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    table = il.load_lexicon(tmp_path / "a.xlsx").table
    assert table.to_numpy().tolist() == [["-ing", "007"], ["12", "12"]]


@pytest.mark.parametrize("column", [1, 6])
@pytest.mark.parametrize(
    ("old", "new"),
    [("maisons", "Demeures"), ("maisons", "maison"), ("premier ministre", "ministre")],
)
def test_an_edit_of_the_key_or_of_the_written_form_counts(rows, column, old, new, tmp_path):
    number = [row[1] for row in rows].index(old)
    rows[number][column] = new
    entry = il.load_lexicon(write_rows(tmp_path / "a.csv", rows)).table.iloc[number - 1]
    assert (entry["translation"].lower(), entry["translation_written"]) == (new.lower(), new)


def test_rows_and_columns_may_be_added_deleted_and_reordered(rows, tmp_path):
    rows = [[*row[:5], *row[7:], "checked"] for row in rows]
    rows = [rows[0], ["Zebra", "zèbre"], *reversed(rows[2:])]
    lexicon = il.load_lexicon(write_rows(tmp_path / "a.csv", rows))
    assert lexicon.table["word"].tolist() == [row[0].strip() for row in rows[1:]]
    assert lexicon.table["checked"][1] == "checked"
    assert lexicon.filter(0.9, top=1).translate("zebra")["translation"].tolist() == ["zèbre"]
    assert lexicon.evaluate({"zebra": "Zèbre", "house": "maison"}).right == 2


def test_written_forms_alone_are_enough(write):
    lexicon = il.load_lexicon(write("a.tsv", "word_written\ttranslation_written\nhouse\tHaus\n"))
    assert lexicon.translate("House")["translation"].tolist() == ["haus"]
    with pytest.raises(il.InputError, match="needs the column `confidence`"):
        lexicon.filter(0.5)
    with pytest.raises(il.InputError, match="needs the corpus"):
        lexicon.reversed()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en,de\na,b", "no exported lexicon"),
        ("word,translation\na,b\nc,", "row 3: has no translation"),
        ("word,translation,confidence\na,b,861", "row 2: `confidence` is '861'"),
        ("word,translation,links\na,b,many", "row 2: `links` is 'many'"),
        ("word,translation,Word\na,b,c", "two columns are named 'word'"),
        ("word,translation,translation_written\na,b,c", "row 2: `translation` is 'b' but"),
        ("word,translation,target_language\na,b,de\nc,d,fr", "holds de and fr"),
    ],
)
def test_what_cannot_be_read_is_named(text, message, write):
    with pytest.raises(il.InputError, match=f"a.csv: .*{message}"):
        il.load_lexicon(write("a.csv", text))
