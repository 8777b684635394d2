import csv
import re
import subprocess
import sys

import pandas as pd
import pytest
from gensim.models import KeyedVectors

import isolingua as il
from isolingua.chapters.outputs import all_outputs, read_results
from isolingua.cli import main
from isolingua.datasets.sample import sample_folder
from isolingua.runner import notebooks, prose

each_chapter = pytest.mark.parametrize("path", notebooks.chapters(), ids=lambda path: path.stem)


def assert_quotes_exist(notebook):
    _, faults = prose.fill_notebook(notebook)
    assert faults == []


def run(folder, profile, chapter, **parameters):
    given = [f"-p{name}={value}" for name, value in parameters.items()]
    options = ["--profile", profile, "--out", str(folder), "--no-build"]
    assert main(["run", chapter, *options, *given]) == 0
    (path,) = folder.glob("*.ipynb")
    assert_quotes_exist(notebooks.read_notebook(path))
    results = pd.read_csv(folder / "results.csv")
    assert len(results) and results[["metric", "n", "format_version"]].notna().all(axis=None)
    return results


@each_chapter
def test_the_stored_outputs_come_from_this_code_and_the_book_profile(path):
    notebook = notebooks.read_notebook(path)
    assert notebook["metadata"]["isolingua"] == {
        "profile": "book",
        "code": notebooks.code_digest(notebook),
    }
    assert all(c["execution_count"] for c in notebook["cells"] if c["cell_type"] == "code")
    assert not [
        o for o in all_outputs(notebook) if o["output_type"] == "error" or o.get("name") == "stderr"
    ]
    assert notebooks.parameters(notebook)["profile"] == "sample" and read_results(notebook)
    assert_quotes_exist(notebook)
    for cell in notebook["cells"]:
        has_figure = any("image/png" in out.get("data", {}) for out in cell.get("outputs", ()))
        alt_text = cell["metadata"].get("mystnb", {}).get("image", {}).get("alt")
        assert has_figure == bool(alt_text)


# Chapters 5, 12 and 17 run in the tests below, 1 in test_way_in.py, 13 in test_your_model.py, and 6
# and 7 in test_cells.py.
RUN_ELSEWHERE = ("01", "05", "06", "07", "12", "13", "17")


@pytest.mark.slow
@pytest.mark.parametrize(
    "chapter", [p.stem for p in notebooks.chapters() if p.stem[:2] not in RUN_ELSEWHERE]
)
def test_the_chapter_runs_with_tiny_models(chapter, tiny_profile, tmp_path):
    before = notebooks.find_chapter(chapter).read_bytes()
    assert set(run(tmp_path, tiny_profile, chapter)["chapter"]) == {chapter}
    assert notebooks.find_chapter(chapter).read_bytes() == before


@pytest.mark.slow
def test_plain_papermill_from_any_folder(tiny_profile, tmp_path):
    given = ["-p", "profile", tiny_profile, "-p", "iterations", "0", "-p", "subwords", "true"]
    command = [sys.executable, "-m", "papermill", notebooks.find_chapter("5"), "out.ipynb", *given]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    notebook = notebooks.read_notebook(tmp_path / "out.ipynb")
    assert_quotes_exist(notebook)
    assert re.search(r"\|norm:0\|.*\|pooled\|", read_results(notebook)[0]["signature"])


@pytest.mark.slow
def test_your_corpus_from_german_to_english(corpus, gold, tiny_profile, tmp_path, write):
    odd = [("=Haus <script>", "=house <script>")] * 9 + [("", "alone")]
    with (path := tmp_path / "text.csv").open("w", newline="", encoding="utf-16") as file:
        csv.writer(file).writerows(
            [("de", "en"), *zip(corpus.target, corpus.source, strict=True), *odd]
        )
    test = write("test.txt", "".join(f"{f}\t{e}\n" for e in gold for f in gold[e]))
    parameters = {"source_file": path, "source_language": "de", "target_language": "en"}
    parameters["link_weight"] = 5  # the tiny encoders are random, so the links must outweigh them
    results = run(tmp_path / "run", tiny_profile, "12", test_dictionary=test, top=2, **parameters)
    assert results.query("system == 'most frequent link'")["value"].item() > 80
    folder = tmp_path / "run" / "12_your_corpus"
    lexicon = pd.read_csv(folder / "lexicon.tsv", sep="\t")
    assert lexicon.query("word == 'haus'")["translation"].iloc[0] == "house"
    assert lexicon["rank"].max() == 2
    source = KeyedVectors.load_word2vec_format(folder / "source.vec")
    assert source["haus"] == pytest.approx(
        il.load_mapping(folder / "mapping.npz").mapped.of(["haus"])[0], abs=1e-4
    )


@pytest.mark.slow
def test_your_documents_become_a_table_and_a_memory(tiny_profile, tmp_path):
    manual = sample_folder() / "manual"
    files = {"source_file": manual / "kettle.en.txt", "target_file": manual / "kettle.de.txt"}
    run(tmp_path, tiny_profile, "17", **files)
    memory = il.read_parallel(tmp_path / "17_sentences" / "pairs.tmx")
    pairs = dict(zip(memory.source, memory.target, strict=True))
    assert (
        pairs["Boil the water. Then pour it away."]
        == "Kochen Sie das Wasser und gießen Sie es dann weg."
    )
