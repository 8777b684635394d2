"""Lexicons and tables that came out wrong under default settings."""

import csv
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest

import isolingua as il
from isolingua.cli import main

XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


@pytest.fixture(scope="module")
def sample():
    corpus = il.load_corpus(["sample"], "en", "de")
    return il.Corpus(corpus.source[:1000], corpus.target[:1000], languages=("en", "de"))


@pytest.fixture
def files(sample, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in {"s.en": sample.source, "s.de": sample.target}.items():
        write(name, "\n".join(lines[:100]))
    return ["s.en", "s.de"]


def terms_of(path):
    entries = ElementTree.parse(path).iter("termEntry")
    return [tuple(term.text for term in entry.iter("term")) for entry in entries]


def languages_of(path):
    return [side.get(XML_LANGUAGE) for side in ElementTree.parse(path).iter("langSet")][:2]


def linked_lexicon(*groups):
    """A lexicon of (source, target, times), in which the last word links to the last."""
    pairs = [(source, target) for source, target, times in groups for _ in range(times)]
    source = [f"{number} , {source}" for number, (source, _) in enumerate(pairs)]
    target = [f"{number} , {target}" for number, (_, target) in enumerate(pairs)]
    links = [
        (number, position, position)
        for number, line in enumerate(source)
        for position in range(len(line.split()))
    ]
    links = il.Links(*np.array(links).T, len(pairs), "spaces")
    return il.build_lexicon(il.Corpus(source, target), ("en", "fr"), links=links)


def entries_of(lexicon):
    table = lexicon.table.query("kind != 'number' and links > 0")
    return set(zip(table["word_written"], table["translation_written"], strict=True))


@pytest.mark.parametrize("suffix", ["xlsx", "json", "parquet", "csv.gz", "tbx"])
def test_write_table_refuses_a_format_that_it_does_not_write(suffix, tmp_path):
    with pytest.raises(il.InputError, match="only .csv and .tsv"):
        il.write_table(pd.DataFrame({"a": [1]}), tmp_path / f"a.{suffix}")
    assert list(tmp_path.iterdir()) == []


def test_write_table_takes_a_suffix_in_capitals(tmp_path):
    il.write_table(pd.DataFrame({"a": [1], "b": [2]}), tmp_path / "a.TSV")
    assert (tmp_path / "a.TSV").read_text() == "a\tb\n1\t2\n"


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_no_formula_appears_where_a_spreadsheet_splits_at_semicolons(name, tmp_path):
    lexicon = linked_lexicon(("house", "maison", 1))
    lexicon.table["example_source"] = "x;=1+1; =2"
    lexicon.save(tmp_path / f"lexicon-{name}")
    il.write_table(pd.DataFrame({"a": ["  =1", "b"], "b": ["c", "x;=1+1"]}), tmp_path / name)
    for path in tmp_path.glob(f"*{name}"):
        rows = csv.reader(path.read_text(encoding="utf-8").splitlines(), delimiter=";")
        assert not any(cell.strip().startswith("=") for row in rows for cell in row)


@pytest.mark.parametrize("column", ["translation", "translation_written"])
def test_an_edit_of_the_table_is_saved_in_every_form(column, tmp_path):
    lexicon = linked_lexicon(("house", "maison", 3))
    lexicon.table.loc[lexicon.table["word"] == "house", column] = "demeure"
    lexicon.save(tmp_path / "a.tbx")
    assert ("house", "demeure") in terms_of(tmp_path / "a.tbx")
    lexicon.save(tmp_path / "a.csv")
    saved = pd.read_csv(tmp_path / "a.csv").query("word == 'house'")
    assert saved[["translation", "translation_written"]].eq("demeure").all(axis=None)


def test_a_reviewed_sheet_becomes_a_termbase(files):
    assert main(["lexicon", *files, "--languages", "en", "de", "--out", "glossary.xlsx"]) == 0
    book = openpyxl.load_workbook("glossary.xlsx")
    book.active.delete_rows(3)
    expected = [(row[5], row[6]) for row in book.active.iter_rows(2, values_only=True)]
    book.active["B2"] = "Wahl"
    book.active.append(["zero", "null"])
    book.save("glossary.xlsx")
    assert main(["lexicon", "glossary.xlsx", "--out", "back.tbx"]) == 0
    assert terms_of("back.tbx") == [(expected[0][0], "Wahl"), *expected[1:], ("zero", "null")]
    assert languages_of("back.tbx") == ["en", "de"]


def test_a_termbase_has_the_languages_of_the_file_names(files):
    assert main(["lexicon", *files, "--out", "g.tbx"]) == 0
    assert languages_of("g.tbx") == ["en", "de"]


def test_region_and_script_reach_the_termbase(files):
    assert main(["lexicon", *files, "--languages", "en-US", "de_Latf_CH", "--out", "g.csv"]) == 0
    assert main(["lexicon", "g.csv", "--out", "g.tbx"]) == 0
    assert languages_of("g.tbx") == ["en-US", "de-Latf-CH"]


def test_a_termbase_without_languages_is_refused_first(write, tmp_path, capsys):
    pairs = write("pairs.txt", "the house ||| das Haus\n")
    outputs = ["--out", str(tmp_path / "g.tsv"), "--out", str(tmp_path / "g.tbx")]
    assert main(["lexicon", str(pairs), *outputs]) == 1
    assert "--languages" in capsys.readouterr().err
    assert list(tmp_path.glob("g.*")) == []


def test_a_pair_counts_once(sample):
    source = [*sample.source[:100], *sample.source[:5] * 100]
    target = [*sample.target[:100], *sample.target[:5] * 100]
    lexicon = il.build_lexicon(il.Corpus(source, target), ("en", "de"))
    clean = il.build_lexicon(il.Corpus(source[:100], target[:100]), ("en", "de"))
    assert lexicon.table.equals(clean.table)
    assert "500 pairs left out: duplicates" in repr(lexicon)


def test_a_pair_counts_once_with_given_links_and_the_command_says_so(write, tmp_path, capsys):
    pairs = write("pairs.txt", "the house ||| das Haus\n" * 30 + "a house ||| ein Haus\n")
    links = write("links.txt", "0-0 1-1\n" * 31)
    out = tmp_path / "g.tsv"
    assert main(["lexicon", str(pairs), "--links", str(links), "--out", str(out)]) == 0
    entry = pd.read_csv(out, sep="\t").iloc[0]
    assert entry[["word", "links", "word_count"]].tolist() == ["house", 2, 2]
    assert "29 pairs left out: duplicates" in capsys.readouterr().err


def test_a_base_form_is_used_only_where_the_text_has_it():
    lexicon = linked_lexicon(
        ("faeces", "selles", 2),
        ("virions", "virions", 4),
        ("Coles", "Coles", 5),
        ("houses", "maisons", 8),
        ("house", "maison", 1),
        ("meeting", "réunion", 3),
        ("meet", "rencontrer", 3),
    )
    assert entries_of(lexicon.by_base_form()) == entries_of(lexicon) - {("houses", "maisons")}


def test_a_slip_in_a_term_does_not_become_its_base_form():
    lexicon = linked_lexicon(
        ("acute disease", "maladie infectieuse", 8), ("acute disease", "maladie infectieux", 1)
    )
    rows = lexicon.by_base_form().translate("acute disease")
    assert rows["translation"].tolist() == ["maladie infectieuse"]


def test_a_merged_confidence_comes_from_all_the_merged_links():
    lexicon = linked_lexicon(
        ("washing", "mains", 6), ("washing", "laver", 2), ("wash", "laver", 20)
    )
    before = lexicon.translate("washing").set_index("translation")["confidence"]
    after = lexicon.by_base_form().translate("wash")
    assert after["translation"].tolist() == ["laver", "mains"]
    assert after["confidence"][1] < before["mains"] - 0.2


def test_an_acronym_is_a_word_of_its_own():
    whole = linked_lexicon(("ask WHO", "voir OMS", 5), ("ask who", "voir qui", 4))
    for lexicon in (whole, whole.by_base_form()):
        shown = ["translation", "word_count"]
        assert lexicon.translate("WHO")[shown].to_numpy().tolist() == [["oms", 5]]
        assert lexicon.translate("who")[shown].to_numpy().tolist() == [["qui", 4]]
        assert lexicon.evaluate({"WHO": "OMS", "who": "qui"}).right == 2


def test_an_example_from_a_paragraph_is_a_window_around_the_word(sample):
    source = [" ".join(sample.source[first : first + 20]) for first in range(0, 200, 20)]
    target = [" ".join(sample.target[first : first + 20]) for first in range(0, 200, 20)]
    table = il.build_lexicon(il.Corpus(source, target), ("en", "de")).table
    for side, column in {"word": "example_source", "translation": "example_target"}.items():
        assert table[column].str.len().max() < 250
        pairs = zip(table[side], table[column], strict=True)
        assert all(key.lower() in example.lower() for key, example in pairs)
