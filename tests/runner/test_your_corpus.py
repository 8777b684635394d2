import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

import isolingua as il
from isolingua.cli import main


def run_chapter(folder, profile, corpus, *parameters):
    """Run the chapter on the corpus, written to two files. Returns those and its output folder."""
    files = [folder / "text.en", folder / "text.de"]
    for path, lines in zip(files, (corpus.source, corpus.target), strict=True):
        path.write_text("\n".join(lines), encoding="utf-8")
    given = [f"source_file={files[0]}", f"target_file={files[1]}", *parameters]
    options = ["--profile", profile, "--out", str(folder / "run"), "--no-build"]
    assert main(["run", "12", *options, "-p", *given]) == 0
    return files, folder / "run" / "12_your_corpus"


@pytest.mark.slow
@pytest.mark.parametrize("vectors", [True, False])
def test_a_few_public_lines_reproduce_the_lexicon(vectors, corpus, tiny_profile, tmp_path):
    files, output = run_chapter(tmp_path, tiny_profile, corpus, f"vectors={vectors}")
    assert (output / "mapping.npz").exists() == vectors

    corpus = il.read_parallel(*files)
    mapping = il.load_mapping(output / "mapping.npz") if vectors else None
    with threadpool_limits(1):  # as in the tests' kernels; more threads round the last digit apart
        lexicon = il.build_lexicon(corpus, ("en", "de"), mapping=mapping)
    lexicon.save(tmp_path / "lexicon.tsv")

    assert (tmp_path / "lexicon.tsv").read_bytes() == (output / "lexicon.tsv").read_bytes()


@pytest.mark.slow
def test_a_links_file_is_honoured(tiny_profile, tmp_path, write):
    corpus = il.Corpus(["red house", "red door"], ["rotes Haus", "rotes Tor"])
    crossed = write("crossed.links", "0-1 1-0\n0-1 1-0\n")
    _, output = run_chapter(
        tmp_path, tiny_profile, corpus, "vectors=false", f"links_file={crossed}"
    )
    lexicon = pd.read_csv(output / "lexicon.tsv", sep="\t")
    assert lexicon.query("word == 'house'")["translation"].tolist() == ["rotes"]
