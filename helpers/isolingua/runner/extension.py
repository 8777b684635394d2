"""The Sphinx extension that adapts notebooks, which are written for Jupyter, to the site."""

import json
import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from isolingua.chapters.outputs import Notebook, all_outputs
from isolingua.runner.notebooks import chapters, has_tag, read_notebook, source_of, write_notebook
from isolingua.runner.prose import is_note
from isolingua.runner.repository import BRANCH, COLAB, Repository, find_repository

BIBLIOGRAPHY = "book/references"
INSTALL_MARK = "<!-- install line -->"
REPOSITORY_BUTTONS = ("launch-buttons", "source-buttons")
RELATIVE_LINK = re.compile(r"(?<=\]\()[\w./-]+\.(?:ipynb|md)(?=[#)])")
# A table's labels are plain text, so these stand for symbols that have a superscript.
SYMBOL_LABEL = re.compile(r"(<th\b[^>]*>)(D(?=[tm][ <])|DE\^(?=[FS][ <]))(\w)")
DOCSTRING_SYMBOL = re.compile(r"(?<![\w`])(DE?)\^(\w)\b")


def _round_brackets() -> BracketStyle:
    return BracketStyle(left="(", right=")")


@dataclass
class RoundCitations(AuthorYearReferenceStyle):
    """Author-year citations in round brackets, as the notebooks write them."""

    bracket_textual: BracketStyle = field(default_factory=_round_brackets)
    bracket_parenthetical: BracketStyle = field(default_factory=_round_brackets)


def _is_chapter(page: str) -> bool:
    return page in [f"notebooks/{path.stem}" for path in chapters()]


def _add_buttons(app: Sphinx, config: Config) -> None:
    """Turn on the theme's repository, source and Colab buttons, if the book is on GitHub."""
    repository = find_repository()
    if repository is None or not repository.on_github:
        return
    config.html_theme_options.update(
        repository_url=repository.address,
        repository_branch=BRANCH,
        use_repository_button=True,
        use_source_button=True,
        launch_buttons={"colab_url": COLAB},
    )


def _drop_buttons(app: Sphinx, page: str, template: str, context: dict, tree: object) -> None:
    """Remove those buttons from a user's own notebook, which the repository does not hold."""
    if page.startswith("notebooks/") and not _is_chapter(page):
        buttons = context["header_buttons"]
        buttons[:] = [button for button in buttons if button["label"] not in REPOSITORY_BUTTONS]


def _install_text(repository: Repository | None) -> str:
    """Write the Markdown that replaces INSTALL_MARK."""
    if repository is None:
        return "This copy of the book does not know its repository's address, so use a clone."
    return f"Without a clone:\n\n```sh\n{repository.install_line}\n```"


def _run_instructions(page: str, repository: Repository | None) -> str:
    """Write the Markdown that tells a reader how to run a chapter."""
    if repository is None:
        number = Path(page).name.partition("_")[0].lstrip("0")
        return (
            "**To run this chapter,** use a clone of the repository: `make install`, and then "
            f"`.venv/bin/isolingua run {number}`."
        )
    ways = "download it with the button above"
    if repository.on_github:
        ways = f"[open it on Colab]({repository.colab_address(f'{page}.ipynb')}) or {ways}"
    line = f"```text\n%{repository.install_line}\n```"
    return f"**To run this chapter,** {ways}, and first run this line in a cell:\n\n{line}"


def _typeset_label(match: re.Match[str]) -> str:
    return f"{match[1]}<i>{match[2].rstrip('^')}<sup>{match[3]}</sup></i>"


def _typeset_docstring(
    app: Sphinx, kind: str, name: str, value: object, options: object, lines: list[str]
) -> None:
    """Set symbols such as D^t with a superscript, in the API page's docstrings."""
    lines[:] = [DOCSTRING_SYMBOL.sub(r"*\1*\\ :sup:`\2`", line) for line in lines]


def _as_page(notebook: Notebook, page: str) -> Notebook:
    """Give a chapter the site's own note, mark its captions, and typeset its tables' symbols."""
    for cell in filter(is_note, notebook["cells"]):
        cell["source"] = (
            f":::{{container}} way-in\n{_run_instructions(page, find_repository())}\n:::"
        )
        cell["metadata"] = {}
    for cell in notebook["cells"]:
        if has_tag(cell, "caption"):
            cell["source"] = f":::{{container}} figure-caption\n{source_of(cell)}\n:::"
    for output in all_outputs(notebook):
        data = output.get("data", {})
        if "text/html" in data:
            data["text/html"] = SYMBOL_LABEL.sub(_typeset_label, "".join(data["text/html"]))
    return notebook


def _rewrite_source(app: Sphinx, page: str, source: list[str]) -> None:
    """Rewrite a page's source as Sphinx reads it. The file to download is not affected."""
    if _is_chapter(page):
        source[0] = json.dumps(_as_page(json.loads(source[0]), page))
    elif page.startswith("book/"):
        source[0] = source[0].replace(INSTALL_MARK, _install_text(find_repository()))


def _link_citations(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Point a chapter's links to cited works at their entries in the bibliography."""
    if not _is_chapter(page):
        return
    entries = app.env.domaindata["cite"]["bibdata"].data.entries
    keys = {entry.fields["url"]: key for key, entry in entries.items() if "url" in entry.fields}
    bibliography = app.builder.get_relative_uri(page, BIBLIOGRAPHY)
    for link in tree.findall(nodes.reference):
        if link.get("refuri") in keys:
            link["refuri"] = f"{bibliography}#cite-{keys[link['refuri']]}"
            link["internal"] = True


def with_absolute_links(notebook: Notebook, repository: Repository) -> Notebook:
    """Point a chapter's relative links at the repository, so that they work in a download."""

    def absolute(link: re.Match[str]) -> str:
        return repository.file_address(posixpath.normpath(f"notebooks/{link[0]}"))

    cells = []
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell = cell | {"source": RELATIVE_LINK.sub(absolute, source_of(cell))}
        cells.append(cell)
    return notebook | {"cells": cells}


def _rewrite_downloads(app: Sphinx, error: Exception | None) -> None:
    """Give the chapters that the site offers for download absolute links."""
    repository = find_repository()
    if error or repository is None or not repository.on_github:
        return
    for chapter in chapters():
        download = Path(app.outdir) / "_sources" / "notebooks" / chapter.name
        if download.exists():
            write_notebook(with_absolute_links(read_notebook(download), repository), download)


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension with Sphinx."""
    register_plugin("sphinxcontrib.bibtex.style.referencing", "author_year_round", RoundCitations)
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-process-docstring", _typeset_docstring)
    app.connect("config-inited", _add_buttons)
    app.connect("source-read", _rewrite_source)
    app.connect("doctree-resolved", _link_citations)
    app.connect("html-page-context", _drop_buttons, priority=900)  # after the theme has made them
    app.connect("build-finished", _rewrite_downloads)
    return {"parallel_read_safe": True}
