"""`isolingua run`, on small notebooks that start quickly."""

import os
import shutil
import subprocess
import sys

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from isolingua.chapters.outputs import all_outputs
from isolingua.cli import main
from isolingua.datasets.resources import project_root
from isolingua.guard import RECORD
from isolingua.runner import notebooks
from isolingua.runner.repository import find_repository

pytestmark = pytest.mark.slow

PARAMETERS = "profile = 'sample'\nword = 'a'\noutput_folder = 'out'"
WRITER = """
import pathlib, time, IPython.display
folder = pathlib.Path(output_folder)
folder.mkdir(parents=True, exist_ok=True)
(folder / "always.txt").write_text(word)
time.sleep(1 if word.startswith("slow") else 0)
(folder / f"only-{word}.txt").write_text(word)
assert word != "bad", "a bad word"
row = {"metric": word, "value": 1, "n": 1}
IPython.display.display({"application/vnd.isolingua.results+json": [row]}, raw=True)
"""


@pytest.fixture
def run(make_notebook, tmp_path):
    path = make_notebook("mine.ipynb", PARAMETERS, WRITER)

    def run(*options):
        return main(["run", str(path), "--out", str(tmp_path / "run"), "--no-build", *options])

    return run


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_run_replaces_another_whole_and_only_on_success(run, tmp_path, capsys):
    out = tmp_path / "run"
    assert run("-p", "word=first") == 0
    first_notebook = (out / "mine.ipynb").read_text()
    assert ".part" not in first_notebook
    (out / "mine" / "notes.txt").write_text("the user's")

    assert run("-p", "word=bad") == 1
    assert "earlier run of mine is as it was" in capsys.readouterr().err
    first_files = {"always.txt": "first", "only-first.txt": "first", "notes.txt": "the user's"}
    assert contents(out / "mine") == first_files
    assert (out / "mine.ipynb").read_text() == first_notebook
    assert (out / "failed" / "mine" / "always.txt").read_text() == "bad"

    assert run("-p", "word=second") == 0
    assert "mine has replaced its earlier run" in capsys.readouterr().err
    assert set(contents(out / "mine")) == {"always.txt", "only-second.txt", "notes.txt"}
    assert pd.read_csv(out / "results.csv")["metric"].tolist() == ["second"]
    left = {path.name for path in out.iterdir()} - {".lock", RECORD}
    assert left == {"mine", "mine.ipynb", "results.csv"}


def test_a_chosen_folder_keeps_the_users_files_and_a_profile_may_choose_it(run, write, tmp_path):
    folder = write("chosen/notes.txt", "the user's").parent
    profile = write("mine.yml", f"base: sample\noutput_folder: {folder}")
    assert run("--profile", str(profile), "-p", "word=first") == 0
    assert run("-p", "word=bad", f"output_folder={folder}") == 1
    assert contents(folder)["always.txt"] == "first"
    assert run("-p", "word=second", f"output_folder={folder}") == 0
    assert set(contents(folder)) == {"always.txt", "only-second.txt", "notes.txt"}


def test_two_runs_on_one_folder_do_not_mix(run, tmp_path):
    program = [sys.executable, "-c", "from isolingua.cli import main; exit(main())"]
    command = [*program, "run", "mine.ipynb", "--out", "run", "--no-build", "-p"]
    runs = [subprocess.Popen([*command, f"word=slow{n}"], cwd=tmp_path) for n in (1, 2)]
    assert [process.wait() for process in runs] == [0, 0]
    (word,) = pd.read_csv(tmp_path / "run" / "results.csv")["metric"]
    assert contents(tmp_path / "run" / "mine") == {"always.txt": word, f"only-{word}.txt": word}


def test_a_tilde_that_the_shell_left_is_the_home_folder(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    assert run("--out=~/o") == 0
    assert (tmp_path / "home" / "o" / "mine" / "always.txt").is_file()
    assert (tmp_path / "home" / "o" / "results.csv").is_file()
    assert not (tmp_path / "~").exists()


@pytest.mark.parametrize(
    "source, cause",
    [
        ("import time; time.sleep(600)", "code cell 4 ran past the timeout of 3 s"),
        ("import os; os._exit(1)", "code cell 4 killed the kernel"),
    ],
)
def test_a_cell_that_hangs_or_dies_is_named(make_notebook, tmp_path, capsys, source, cause):
    path = make_notebook("mine.ipynb", "profile = 'sample'", "print('begun')", source)
    timeout = ["--timeout", "3"] if "timeout" in cause else []
    assert main(["run", str(path), "--out", str(tmp_path / "run"), *timeout]) == 1
    assert cause in capsys.readouterr().err
    kept = notebooks.read_notebook(tmp_path / "run" / "failed" / "mine.ipynb")
    assert all_outputs(kept)[0]["text"] == ["begun\n"]


OWN_CHAPTER = """
import isolingua as il
from isolingua.chapters import Chapter, Settings

class Mine(Settings):
    length: int = 3

chapter = Chapter(globals(), Mine)
corpus = il.read_parallel(["a b", "a " * chapter.settings.length], ["x y", "x y"])
il.align(corpus)
chapter.record([{"metric": chapter.settings.target_language, "value": 1, "n": 1}])
chapter.quote(length=chapter.settings.length, text="a--b *c* <i>")
"""
OWN_PROSE = """Glued {glue:text}`length`, spanned <span data-quote="text"></span>.

See {doc}`chapter 5 <05_mapping>` and {cite:t}`xu2021`."""
RELEASED_NOTE = "**To run this notebook on its own** (on Colab, say), `%pip install git+URL`"


def write_released_chapter(path):
    """As the first release ran it: MyST's roles, and few of the values that other pages quote."""
    prefix = "application/papermill.record/"
    glued = nbformat.v4.new_output(
        "display_data",
        data={f"{prefix}text/plain": "'12.3'"},
        metadata={"scrapbook": {"name": "p1", "mime_prefix": prefix}},
    )
    cells = [
        nbformat.v4.new_markdown_cell("# Mapping\n\nIts P@1 is {glue:text}`p1`. {cite:t}`xu2021`"),
        nbformat.v4.new_markdown_cell(RELEASED_NOTE, metadata={"tags": ["remove-cell"]}),
        nbformat.v4.new_code_cell("chapter.quote(p1=12.3)", outputs=[glued]),
    ]
    metadata = {"isolingua": {"profile": "sample", "code": ""}, "kernelspec": notebooks.KERNEL}
    metadata["language_info"] = {"name": "python"}
    notebooks.write_notebook(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)


def text_of(page):
    return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").article.get_text()


def test_your_own_notebook_gets_its_page_beside_a_chapter_of_a_released_run(
    make_notebook, write, tmp_path, capsys
):
    parameters = "profile = 'sample'\ntarget_language = None\nlength = 3"
    path = make_notebook("my notes.ipynb", parameters, OWN_CHAPTER, prose=OWN_PROSE)
    write_released_chapter(tmp_path / "run" / "05_mapping.ipynb")
    profile = write("polish.yml", "base: book\ntarget_language: pl")
    options = ["--profile", str(profile), "--out", str(tmp_path / "run"), "-p", "length=1500"]
    assert main(["run", str(path), *options]) == 0
    printed = capsys.readouterr()
    page = tmp_path / "run" / "_build" / "html" / "notebooks" / "my notes.html"
    assert f"page: {page}\n" in printed.out
    assert "longer than 1,000 words" in printed.err
    assert "longer than 1,000 words" in page.read_text()
    assert "my%20notes.html" in (page.parent / "01_alignment.html").read_text()
    assert pd.read_csv(tmp_path / "run" / "results.csv")["metric"].tolist() == ["pl"]
    assert "ISOLINGUA_TERMINAL" not in os.environ

    assert "Sphinx says" not in printed.err
    assert "Glued 1,500, spanned a--b *c* <i>." in text_of(page)
    assert "See chapter 5 and Xu and Koehn (2021)." in text_of(page)
    released = page.parent / "05_mapping.html"
    assert "Its P@1 is 12.3." in text_of(released)
    assert "which the run's 05_mapping.ipynb lacks" in printed.err
    assert "(no value in this run)" in text_of(page.parents[1] / "book" / "claims.html")
    if find_repository() is None:
        assert "use a clone" in text_of(released)
        assert "colab.research" not in released.read_text(encoding="utf-8")
        assert "git+" not in (page.parents[1] / "_sources/notebooks/05_mapping.ipynb").read_text()


COVER = """
import base64, sys, IPython.display
print("a progress bar", file=sys.stderr)
IPython.display.display({"image/png": base64.b64encode(word.encode()).decode()}, raw=True)
assert word != "bad"
"""


def test_publishing_stores_clean_outputs_and_the_cover(make_notebook, tmp_path, monkeypatch):
    project = tmp_path / "project"
    (project / "book" / "_static").mkdir(parents=True)
    shutil.copytree(project_root() / "notebooks" / "profiles", project / "notebooks" / "profiles")
    path = make_notebook("project/notebooks/01_cover.ipynb", PARAMETERS, COVER)
    source = notebooks.read_notebook(path)
    source["cells"][1]["metadata"]["tags"] = ["cover"]
    notebooks.write_notebook(source, path)
    for module in ("notebooks", "execution"):
        monkeypatch.setattr(f"isolingua.runner.{module}.project_root", lambda: project)
    command = ["run", "1", "--profile", "book", "--out", str(tmp_path / "run"), "--no-build"]

    assert main([*command, "-p", "word=drawn"]) == 0
    assert main([*command, "--publish", "-p", "word=bad"]) == 1
    assert notebooks.read_notebook(path) == source

    assert main([*command, "--publish", "-p", "word=drawn"]) == 0
    stored = notebooks.read_notebook(path)
    code = notebooks.code_digest(source)
    assert stored["metadata"]["isolingua"] == {"profile": "book", "code": code}
    assert [cell["source"] for cell in stored["cells"]] == [c["source"] for c in source["cells"]]
    assert [output["output_type"] for output in all_outputs(stored)] == ["display_data"]
    assert str(tmp_path) not in path.read_text()
    assert (project / "book" / "_static" / "cover.png").read_bytes() == b"drawn"
