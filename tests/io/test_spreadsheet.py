import csv

import pandas as pd
import pytest

from isolingua.io.spreadsheet import write_table


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    write_table(pd.DataFrame({"=w": ["=1+1", "@x", "a"], "n": [-1, 2, 3]}), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == "'=w\tn\n'=1+1\t-1\n'@x\t2\na\t3\n"


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
def test_a_formula_after_spaces_is_guarded(name, separator, tmp_path):
    words = ["  =1+1", "\u00a0-2", "\t=A1", "\r@x"]
    write_table(pd.DataFrame({"word": words}), tmp_path / name)
    saved = pd.read_csv(tmp_path / name, sep=separator)
    assert saved["word"].tolist() == [f"'{word}" for word in words]


def test_a_semicolon_does_not_start_a_formula(tmp_path):
    write_table(pd.DataFrame({"word": ["x;=1+1"]}), tmp_path / "a.csv")
    lines = (tmp_path / "a.csv").read_text().splitlines()
    assert list(csv.reader(lines, delimiter=";")) == [["word"], ["x;=1+1"]]


def test_a_csv_reads_back_with_its_types_and_gaps(tmp_path):
    columns = {"word": ['a "b"\nc', None], "n": [-1, 2], "x": [0.1, None], "ok": [True, False]}
    write_table(pd.DataFrame(columns), tmp_path / "a.csv")
    saved = pd.read_csv(tmp_path / "a.csv")
    assert saved.isna().equals(pd.DataFrame(columns).isna())
    assert saved.dropna().equals(pd.DataFrame(columns).dropna())
