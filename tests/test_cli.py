import subprocess
import sys

import pandas as pd
import pytest

import isolingua as il
from isolingua.cli import main
from isolingua.datasets.resources import project_root


def test_align_prints_a_line_for_every_pair_from_one_file_or_two(write, capsys):
    assert main(["align", str(write("both", "a b ||| x y\n ||| z\na ||| x\n"))]) == 0
    assert capsys.readouterr().out == "0-0 1-1\n\n0-0\n"
    sides = str(write("en", "a b\n\na\n")), str(write("de", "x y\nz\nx\n"))
    assert main(["align", *sides, "--symmetrize", "intersect"]) == 0
    assert capsys.readouterr().out == "0-0 1-1\n\n0-0\n"


def test_align_keeps_the_positions_of_a_file_with_markup(write, capsys):
    text = "<b> red </b> car ||| coche rojo\n" + "red ||| rojo\ncar ||| coche\n" * 5
    options = ["--method", "fast_align", "--symmetrize", "intersect"]
    assert main(["align", str(write("text", text)), *options]) == 0
    assert set(capsys.readouterr().out.split("\n")[0].split()) == {"3-0", "1-1"}


def test_a_saved_aligner_gives_the_same_links_from_the_shell(corpus, write, tmp_path, capsys):
    source = write("en", "\n".join(corpus.source[:200]))
    target = write("de", "\n".join(corpus.target[:200]))
    command = ["align", str(source), str(target)]
    stored = str(tmp_path / "aligner.npz")
    expected = il.align(il.read_parallel(source, target), method="hmm", tokenizer="spaces")
    for options in (["--method", "hmm"], ["--method", "hmm", "--save", stored], ["--load", stored]):
        assert main([*command, *options]) == 0
        assert capsys.readouterr().out.split("\n")[:-1] == list(expected.lines())
    assert main([*command, "--load", stored, "--method", "neural"]) == 1


def test_raw_chinese_is_printed_with_the_words_that_its_links_count(write, capsys):
    path = write("text", "We read a book ||| 我们今天下午在图书馆读了一本书\n")
    assert main(["align", str(path), "--tokenizer", "icu", "--words"]) == 0
    source, target, links = capsys.readouterr().out.rstrip("\n").split("\t")
    assert source == "We read a book"
    assert target.startswith("我们 今天 下午 ")
    assert max(int(link.split("-")[1]) for link in links.split()) < len(target.split())


def test_lexicon_writes_what_the_function_gives_and_filters_it(corpus, write, tmp_path):
    source = write("en", "\n".join(corpus.source[:300]))
    target = write("de", "\n".join(corpus.target[:300]))
    command = ["lexicon", str(source), str(target), "--languages", "en", "de"]
    il.build_lexicon(il.read_parallel(source, target), ("en", "de")).save(tmp_path / "expected.tsv")
    assert main([*command, "--out", str(tmp_path / "all.tsv")]) == 0
    assert (tmp_path / "all.tsv").read_bytes() == (tmp_path / "expected.tsv").read_bytes()

    outs = ["--out", str(tmp_path / "few.tsv"), "--out", str(tmp_path / "few.xlsx")]
    filters = ["--min-confidence", "0.8", "--no-function-words", "--base-forms", "--top", "1"]
    assert main([*command, *outs, *filters]) == 0
    few = pd.read_csv(tmp_path / "few.tsv", sep="\t").set_index("word")
    assert few["confidence"].min() >= 0.8
    assert few["translation_written"]["film"] == "Film"
    assert "the" not in few.index
    assert len(pd.read_excel(tmp_path / "few.xlsx")) == len(few)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["align", "absent"], "absent: No such file"),
        (["run", "maping"], "did you mean '05_mapping'"),
        (["run", "05", "-p", "iteration=0"], "did you mean 'iterations'"),
        (["run", "05", "-p", "iterations=x"], "iterations cannot be 'x'"),
        (["run", "--out", str(project_root() / "notebooks")], "--publish"),
        (["run", "absent.ipynb"], "absent.ipynb: no such file"),
        (["run", "05", "--timeout", "0"], "timeout must be a number of seconds above 0"),
        (["lexicon", "absent", "--out", "a.pdf"], "must end in one of .tsv"),
        (["lexicon", "a.tsv", "--out", "./a.tsv"], "is an input"),
        (["build", "absent"], "holds no executed chapter"),
        (["fill", "absent.ipynb"], "absent.ipynb: no such file"),
        (["sweep", "layer"], "did you mean 'layers'"),
    ],
)
def test_mistakes_get_one_line_before_any_work(arguments, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and list(tmp_path.iterdir()) == []


def test_importing_and_asking_for_help_do_not_load_torch():
    code = "import sys, isolingua.cli as c; c.parser().format_help(); exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
