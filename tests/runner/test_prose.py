"""Notebooks read whole outside the site, and their numbers are those of a run that they name."""

import re
import subprocess
import sys

import mistune
import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from pybtex.database import parse_file

import isolingua as il
from isolingua.cli import main
from isolingua.datasets.resources import project_root
from isolingua.runner import notebooks, prose
from isolingua.runner.quotes import NO_VALUE, fill_spans

SPAN = '<span data-quote="x">old</span>'
# The site's parser, which follows CommonMark as Jupyter and Colab do, and nbconvert's.
RENDERERS = [
    MarkdownIt("commonmark").enable(["table", "strikethrough"]).render,
    mistune.create_markdown(escape=False, plugins=["table", "strikethrough", "url", "math"]),
]
PLACES = {
    "p": f"{SPAN}",
    "strong": f"It is **{SPAN}** here.",
    "a": f"See [{SPAN}](05_mapping.ipynb).",
    "td": f"| a | b |\n|---|---|\n| {SPAN} | c |",
    "li": f"- {SPAN}",
}
RAW_MARK = re.compile(r"\{[a-z:-]+\}`|^(?::::|```\{|: )|git\+URL", re.MULTILINE)
PUBLISHED = "The numbers in the text are the published run's"

each_chapter = pytest.mark.parametrize("path", notebooks.chapters(), ids=lambda path: path.stem)


def prose_of(notebook):
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    return "\n\n".join(map(notebooks.source_of, cells))


def read_prose(path):
    return prose_of(notebooks.read_notebook(path))


@each_chapter
def test_a_stored_chapter_has_no_raw_mark_and_no_stale_span(path):
    notebook = notebooks.read_notebook(path)
    text = prose_of(notebook)
    assert RAW_MARK.findall(text) == []
    assert PUBLISHED in text
    assert text == prose_of(prose.fill_to_publish(notebook, path)), "run `isolingua fill`"


@each_chapter
def test_a_stored_chapter_links_to_files_and_to_works_of_the_bibliography(path):
    entries = parse_file(project_root() / "book" / "references.bib").entries
    years = {entry.fields["url"]: entry.fields["year"] for entry in entries.values()}
    for text, target in re.findall(r"\[([^]]*)\]\(([^)#\s]*)", read_prose(path)):
        if re.search(r"(, \d{4}|\(\d{4}\))$", text):
            assert years[target] in text
        elif target.endswith((".ipynb", ".md")) and "://" not in target:
            assert (path.parent / target).is_file()


@given(st.text("ab1 \n\\$*_`~[]()<>&|#!{}^=:/.-\"'"))
@example("</span><script>alert(1)</script>")
@example("$x$ and \\(y\\) and \\begin{z}")
@example("**a** _b_ `c` [d](e) | &amp; http://example.org www.example.org")
def test_a_value_stays_text_wherever_its_span_stands(value):
    for tag, place in PLACES.items():
        text, faults = fill_spans(place, {"x": value})
        assert faults == []
        assert fill_spans(text, {"x": "old"}) == (place, [])
        for render in RENDERERS:
            span = BeautifulSoup(render(text), "html.parser").select_one(f"{tag} > span")
            assert span.get_text() == " ".join(value.split())
            assert {child.name for child in span.find_all()} <= {"span"}
            # MathJax looks for its delimiters within one stretch of text.
            assert all(len(part) == 1 for part in span.strings if "$" in part or "\\" in part)


@pytest.mark.parametrize(
    "code", [f"`{SPAN}`", f"`` ` {SPAN} ``", f"```html\n\n{SPAN}\n```", f"~~~\n{SPAN}\n~~~"]
)
def test_a_span_in_code_is_only_an_example(code):
    text, _ = fill_spans(f"{SPAN}\n\n{code}\n\nA lone ` and\n\n{SPAN} `b`", {"x": "new"})
    assert code in text
    assert text.count(">new<") == 2


def test_a_span_may_be_written_in_any_way_that_html_allows():
    text, _ = fill_spans("<span class='a' data-quote='x'>\n<b>1</b></span>", {"x": "2"})
    assert text == "<span class='a' data-quote='x'>2</span>"


def test_a_faulty_span_keeps_no_old_number_and_costs_no_prose():
    text, faults = fill_spans(f'<span data-quote="y"> stays {SPAN}', {"y": "1"})
    assert text == f'<span data-quote="y"> stays <span data-quote="x">{NO_VALUE}</span>'
    assert faults == [
        "the span 'y' has no </span>",
        "the span 'x' has no value from chapter.quote",
    ]


QUOTING = """
from isolingua.chapters import Chapter

chapter = Chapter(globals())
if chapter.settings.seed != 9:
    chapter.quote(x=1000 + chapter.settings.seed)
chapter.record([{"metric": "m", "value": 1, "n": 1}])
"""


@pytest.fixture
def chapter(make_notebook):
    parameters = "profile = 'sample'\nseed = None"
    return make_notebook("mine.ipynb", parameters, QUOTING, prose=f"It is {SPAN}.")


@pytest.mark.slow
def test_the_text_has_a_runs_numbers_or_says_that_they_are_the_published_ones(chapter, tmp_path):
    options = ["--out", str(tmp_path / "run"), "--no-build", "--profile", "book", "--publish"]
    assert main(["run", str(chapter), *options, "-p", "seed=1"]) == 0
    executed = read_prose(tmp_path / "run" / "mine.ipynb")
    assert ">1,001<" in executed
    assert "published" not in executed
    assert ">1,001<" in read_prose(chapter)

    again = tmp_path / "again.ipynb"
    papermill = [sys.executable, "-m", "papermill", chapter, again, "-p", "seed", "2"]
    subprocess.run(papermill, check=True, capture_output=True)
    assert ">1,001<" in read_prose(again)
    assert f"{PUBLISHED}**, with the profile “book”" in read_prose(again)

    assert main(["fill", str(again)]) == 0
    assert ">1,002<" in read_prose(again)
    assert "one saved run**, with the profile “sample”" in read_prose(again)
    assert "published" not in read_prose(again)
    nbformat.validate(nbformat.read(again, 4))


@pytest.mark.slow
def test_a_span_with_no_value_is_not_published(chapter, tmp_path, capsys):
    before = chapter.read_bytes()
    options = ["--out", str(tmp_path / "run"), "--no-build", "--publish", "-p", "seed=9"]
    assert main(["run", str(chapter), *options]) == 1
    assert "cannot be published: cell 1: the span 'x' has no value" in capsys.readouterr().err
    assert chapter.read_bytes() == before
    assert NO_VALUE in read_prose(tmp_path / "run" / "mine.ipynb")


@pytest.mark.slow
def test_a_sweeps_point_has_its_own_numbers(chapter, tiny_profile, write, tmp_path):
    grid = write("grid.yml", f"chapter: {chapter}\ngrid: {{seed: [3]}}")
    (point,) = il.sweep(grid, tmp_path / "sweep", profile=tiny_profile)["point"]
    text = read_prose(tmp_path / "sweep" / f"{point}.ipynb")
    assert ">1,003<" in text
    assert "published" not in text


def test_a_notebook_that_has_not_run_is_not_filled(chapter, capsys):
    before = chapter.read_bytes()
    assert main(["fill", str(chapter)]) == 1
    assert "run it and save it first" in capsys.readouterr().err
    assert chapter.read_bytes() == before


def test_a_copy_of_a_chapter_does_not_pass_for_the_published_one(write):
    copy = write("14_sweeps.ipynb", notebooks.find_chapter("14").read_bytes())
    assert PUBLISHED in prose_of(prose.read_filled(notebooks.find_chapter("14")))
    assert PUBLISHED not in prose_of(prose.read_filled(copy))
