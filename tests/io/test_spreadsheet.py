import pandas as pd

from isolingua.io.spreadsheet import write_table


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    write_table(pd.DataFrame({"=w": ["=1+1", "@x", "a"], "n": [-1, 2, 3]}), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == "'=w\tn\n'=1+1\t-1\n'@x\t2\na\t3\n"
