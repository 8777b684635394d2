import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isolingua.io.spreadsheet import guard_formula, unguard_formula, write_table


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    write_table(pd.DataFrame({"=w": ["=1+1", "@x", "a"], "n": [-1, 2, 3]}), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == "'=w\tn\n'=1+1\t-1\n'@x\t2\na\t3\n"


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
def test_a_formula_after_spaces_is_guarded(name, separator, tmp_path):
    words = ["  =1+1", "\u00a0-2", "\t=A1", '"=A1']
    write_table(pd.DataFrame({"word": words}), tmp_path / name)
    saved = pd.read_csv(tmp_path / name, sep=separator)
    assert saved["word"].tolist() == [f"'{word}" for word in words]


@given(st.text("'\"=-@;, \t\r\nx"))
def test_a_guard_can_be_undone(text):
    assert unguard_formula(guard_formula(text)) == text


@given(st.text("'\"=-@;, \t\r\nx"), st.sampled_from(["a.csv", "a.tsv"]), st.sampled_from(",;"))
def test_no_cell_is_a_formula_at_another_separator(tmp_path, text, name, separator):
    write_table(pd.DataFrame({"id": ["a"], "word": [text]}), tmp_path / name)
    with (tmp_path / name).open(newline="") as stream:
        cells = [cell for row in csv.reader(stream, delimiter=separator) for cell in row]
    assert not any(cell.lstrip().startswith("=") for cell in cells)


def test_prose_is_left_as_it_is():
    assert guard_formula("Hi, @you; it is 3 - 5, -2 = 0") == "Hi, @you; it is 3 - 5, -2 = 0"


def test_a_csv_reads_back_with_its_types_and_gaps(tmp_path):
    columns = {"word": ['a "b"\nc', None], "n": [-1, 2], "x": [0.1, None], "ok": [True, False]}
    write_table(pd.DataFrame(columns), tmp_path / "a.csv")
    saved = pd.read_csv(tmp_path / "a.csv")
    assert saved.isna().equals(pd.DataFrame(columns).isna())
    assert saved.dropna().equals(pd.DataFrame(columns).dropna())
