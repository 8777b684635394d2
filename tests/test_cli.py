import subprocess
import sys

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
        (["build", "absent"], "holds no executed chapter"),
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


def test_every_public_name_loads_and_is_in_the_reference():
    page = (project_root() / "book" / "api.md").read_text(encoding="utf-8")
    assert [name for name in il.__all__ if f".{getattr(il, name).__name__}\n" not in page] == []
