import pandas as pd
import pytest

import isolingua as il
from isolingua.chapters.outputs import all_outputs
from isolingua.cli import main
from isolingua.datasets.sample import sample_table
from isolingua.runner.notebooks import read_notebook

pytestmark = pytest.mark.slow


def run(folder, profile, **parameters):
    given = [f"-p{name}={value}" for name, value in parameters.items()]
    options = ["--profile", profile, "--out", str(folder), "--no-build"]
    assert main(["run", "13", *options, *given]) == 0
    return pd.read_csv(folder / "results.csv")


def test_the_profiles_text_and_the_recipe_for_a_server(tiny_profile, tmp_path):
    results = run(tmp_path, tiny_profile)
    assert results.query("metric == 'bpc'")["language"].tolist() == ["en", "de", "ar"]
    shown = all_outputs(read_notebook(tmp_path / "13_your_model.ipynb"))
    texts = ["".join(output.get("data", {}).get("text/plain", "")) for output in shown]
    (table,) = [text for text in texts if "handed in" in text]
    nats = [float(line.split()[-4]) for line in table.splitlines()[1:]]
    assert nats[2:] == pytest.approx(nats[:2], abs=0.002)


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
    assert not (folder / "gaps.csv").exists()


def test_two_models_over_a_folder(gpt, tiny_profile, tmp_path, write):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    network = AutoModelForCausalLM.from_pretrained(gpt)
    network.transformer.ln_f.weight.data *= 3  # sure of its random guesses, and so far worse
    network.save_pretrained(tmp_path / "worse")
    AutoTokenizer.from_pretrained(gpt).save_pretrained(tmp_path / "worse")
    table = sample_table("paraphrases.tsv")[:40]
    for name, column in {"eng_Latn": "en", "deu_Latn": "de1", "nld_Latn": "nl"}.items():
        write(f"texts/{name}.devtest", "\n".join(table[column]))
    versions = [write(f"{column}.txt", "\n".join(table[column])) for column in ("de2", "de3")]

    results = run(
        tmp_path / "run",
        tiny_profile,
        models=f"[{tmp_path / 'worse'}, {gpt}]",
        text_folder=tmp_path / "texts",
        paraphrase_files=f"[{versions[0]}, {versions[1]}]",
    )
    assert results.query("metric == 'gap'")["verdict"].tolist() == ["tiny-gpt"] * 3

    signatures = {
        "worse": il.score("a", tmp_path / "worse").attrs["signature"],
        "tiny-gpt": il.score("a", gpt).attrs["signature"],
    }
    files = {path.stem: pd.read_csv(path) for path in (tmp_path / "run/13_your_model").iterdir()}
    assert sorted(files) == ["best", "consistency", "gaps", "metrics", "scores", "tokenizers"]
    for name, rows in files.items():
        assert rows["signature"].tolist() == [signatures[model] for model in rows["model"]]
        assert name == "gaps" or set(rows["model"]) == set(signatures)

    read_back = {}
    for (model, language), rows in files["scores"].groupby(["model", "language"], sort=False):
        read_back.setdefault(model, {})[language] = rows
    comparison = il.compare_models(read_back, "bpec")
    assert comparison.signatures == signatures
    assert comparison.gaps["low"].tolist() == pytest.approx(files["gaps"]["low"].tolist())
