"""Which files a build replaces. Sphinx is left out, since it is slow and has no say in that."""

import pytest

from isolingua.cli import main
from isolingua.runner import site


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(site, "_assemble_source", lambda *_: None)

    def build(pages, *options):
        def write_pages(source, output, strict):
            (output / "_build" / "html").mkdir(parents=True)
            for page in pages:
                (output / "_build" / "html" / page).write_text(" ".join(pages))

        monkeypatch.setattr(site, "_run_jupyter_book", write_pages)
        return main(["build", *options])

    return build


def test_a_build_replaces_its_own_pages_and_deletes_nothing_else(build, write):
    assert build(["index.html", "old.html"]) == 0
    html = write("_build/html/CNAME", "example.org").parent
    assert build(["index.html", "new.html"]) == 0
    assert {path.name for path in html.iterdir()} == {"index.html", "new.html", "CNAME"}

    write("_build/html/index.html", "edited")
    assert build(["index.html"]) == 1
    assert build(["index.html"], "--force") == 0
    assert {path.name for path in html.iterdir()} == {"index.html", "CNAME"}
