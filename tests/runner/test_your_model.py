import pandas as pd
import pytest

import isolingua as il
from isolingua.cli import main
from isolingua.datasets.sample import sample_table

pytestmark = pytest.mark.slow


def run(folder, profile, **parameters):
    given = [f"-p{name}={value}" for name, value in parameters.items()]
    options = ["--profile", profile, "--out", str(folder), "--no-build"]
    assert main(["run", "13", *options, *given]) == 0
    return pd.read_csv(folder / "results.csv")


def test_your_model_on_files(gpt, tiny_profile, tmp_path, write, capsys):
    table = sample_table("paraphrases.tsv")
    files = {name: write(name, "\r\n".join(table[name]), "utf-8-sig") for name in table}
    parameters = {
        "files": f"{{en: {files['en']}, no: {files['nl']}}}",
        "paraphrase_files": f"[{files['de1']}, {files['de2']}]",
    }
    results = run(tmp_path / "run", tiny_profile, **parameters)
    expected = il.totals(il.score(table["nl"], gpt))["bpc"]
    assert results.query("language == 'no' and metric == 'bpc'")["value"].item() == pytest.approx(
        expected
    )
    folder = tmp_path / "run" / "13_your_model"
    assert pd.read_csv(folder / "consistency.csv")["chance (%)"][0] == 33
    assert f"files: {folder}\n" in capsys.readouterr().out
