"""`isolingua score`, and the tables that it shares with chapter 13."""

import numpy as np
import pandas as pd
import pytest

import isolingua as il
from isolingua.cli import main
from isolingua.cli.score import _print_answer
from isolingua.datasets.sample import sample_table
from isolingua.lm.report import label_models, result_tables, summarize


def best_of(savings, languages=("en", "de")):
    """Planted scores, in which each model saves its share of the bits in German."""
    random = np.random.default_rng(0)
    bits = random.uniform(20, 60, 80)
    noise = np.tile([1.0, -1.0], 40)
    scores = {}
    for number, (model, saving) in enumerate(savings.items()):
        scores[model] = {}
        for language in languages:
            own = bits * (1 - saving * (language == "de")) + number * noise
            texts = ["x" * (10 if language == "en" else 30)] * 80
            scores[model][language] = il.scores_from_logprobs(texts, -own, start_token=True, base=2)
    intervals = {model: il.metric_intervals(scores[model]) for model in scores}
    comparison = il.compare_models(scores, "bpec") if len(scores) > 1 else None
    return result_tables(scores, intervals, comparison)["best"], bits


def test_each_row_of_best_is_one_models_own_total_bits_and_verdict():
    best, bits = best_of({"base": 0, "tuned": 0.2})
    assert best[["language", "model", "verdict"]].values.tolist() == [
        ["en", "base", "tied"],
        ["en", "tuned", "tied"],
        ["de", "base", "beaten"],
        ["de", "tuned", "best"],
    ]
    assert best["value"].tolist() == pytest.approx(bits.mean() / 10 * np.array([1, 1, 1, 0.8]))
    assert summarize(best)["best model"].to_dict() == {"en": "tied", "de": "tuned"}


def test_one_model_gets_no_verdict():
    assert list(summarize(best_of({"alone": 0})[0])) == ["alone"]


def test_many_languages_and_models_still_fit_a_screen(capsys):
    savings = {f"model {number}": number / 10 for number in range(5)}
    best, _ = best_of(savings, ["en", "de", *(f"x{number}" for number in range(30))])
    _print_answer(best, "en")
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) < 30 and max(map(len, lines)) <= 100
    assert lines[1].split()[:2] == ["model", "2"] and "32 languages and 5 models" in lines[-3]


@pytest.mark.parametrize(
    ("models", "labels"),
    [
        (["org/small", "runs/tuned/", "org/small@v2"], ["small", "tuned", "small@v2"]),
        (["/runs/a/step-5", "/runs/b/step-5"], ["a/step-5", "b/step-5"]),
        ({"before": "org/small", "after": "tuned"}, ["before", "after"]),
    ],
)
def test_labels_are_as_short_as_they_can_be(models, labels):
    assert list(label_models(models)) == labels


@pytest.fixture
def texts(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = sample_table("paraphrases.tsv")[:40]
    for name, column in {"eng_Latn": "en", "nld_Latn": "nl", "arb_Arab": "ar"}.items():
        write(f"texts/{name}.devtest", "\n".join(table[column]))
    return table


@pytest.mark.slow
def test_two_models_over_a_folder(texts, gpt, tmp_path, capsys):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    network = AutoModelForCausalLM.from_pretrained(gpt)
    network.transformer.ln_f.weight.data *= 3  # sure of its random guesses, and so far worse
    network.save_pretrained("worse")
    AutoTokenizer.from_pretrained(gpt).save_pretrained("worse")

    assert main(["score", "texts", "--models", "worse", gpt, "--out", "out"]) == 0
    printed = capsys.readouterr().out
    assert printed.count(" tiny-gpt\n") == 3 and "Why this metric" in printed
    names = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert names == ["best.csv", "best.png", "gaps.csv", "metrics.csv", "scores.csv"]
    best = pd.read_csv("out/best.csv").set_index(["language", "model"])
    bits = il.score(texts["nl"], gpt)["nats"].sum() / np.log(2)
    assert best["value"]["nl", "tiny-gpt"] == pytest.approx(bits / texts["en"].str.len().sum())

    (tmp_path / "out" / "best.csv").write_text("my notes")
    assert main(["score", "texts", "--models", gpt, "--out", "out"]) == 1
    assert (tmp_path / "out" / "best.csv").read_text() == "my notes"


@pytest.mark.slow
@pytest.mark.parametrize("files", [["nld_Latn"], ["nld_Latn", "arb_Arab"]])
def test_files_without_english_count_the_first_ones_characters(files, texts, gpt, capsys):
    assert main(["score", *(f"texts/{name}.devtest" for name in files), "--models", gpt]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("Bits per nl character")
    assert f"{il.totals(il.score(texts['nl'], gpt))['bpc']:.2f} (" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["texts", "--models", "a", "a/"], "one model twice"),
        (["texts", "--models", "a", "--reference", "fi"], "'fi' is not among"),
        (["texts", "--models", "a", "--rows", "1"], "--rows must be 2 or more"),
        (["texts/eng_Latn.devtest", "short.de", "--models", "a"], "40"),
        (["short.de", "short.de", "--models", "a"], "give --languages"),
    ],
)
def test_what_cannot_be_compared_is_refused(arguments, cause, texts, write, capsys):
    write("short.de", "Eins.\nZwei.\n")
    assert main(["score", *arguments]) == 1
    assert cause in capsys.readouterr().err
