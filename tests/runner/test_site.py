import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest

from isolingua.datasets.resources import project_root
from isolingua.lexicon.export import save_table
from isolingua.runner.notebooks import chapters

pytestmark = pytest.mark.slow

FIND_FAULTS = Path(__file__).with_name("page_faults.js").read_text(encoding="utf-8")
ADDRESS = "https://github.com/example/isolingua"
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 390, "height": 800}


def build_from_a_wheel(folder):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder]
    subprocess.run([*build, project_root()], check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "installed")
    code = (
        "from isolingua import cli; assert 'installed' in cli.__file__; exit(cli.main(['build']))"
    )
    variables = {"PYTHONPATH": str(folder / "installed"), "ISOLINGUA_REPOSITORY": ADDRESS}
    subprocess.run([sys.executable, "-c", code], cwd=folder, env=os.environ | variables, check=True)
    return folder / "_build" / "html"


def faults_of(page):
    return {kind: places for kind, places in page.evaluate(FIND_FAULTS).items() if places}


def links_of(page):
    return page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)")


def assert_links_lead_somewhere(page, path):
    links = [link for link in map(urlsplit, links_of(page)) if link.scheme == "file"]
    targets = [Path(unquote(link.path)) for link in links]
    assert all(target.exists() for target in targets)
    for link, target in zip(links, targets, strict=True):
        if link.fragment.startswith("cite-"):
            assert f'id="{link.fragment}"' in target.read_text(encoding="utf-8")
    if path.parent.name == "notebooks":
        assert f"{path.stem}.ipynb" in [target.name for target in targets]


def assert_a_way_in(page, site, name):
    in_repository = f"example/isolingua/blob/main/notebooks/{name}"
    assert f"https://colab.research.google.com/github/{in_repository}" in links_of(page)
    assert f"https://github.com/{in_repository}?plain=1" in links_of(page)
    line = page.locator(".way-in pre").inner_text().strip()
    assert line == f'%pip install "isolingua[book] @ git+{ADDRESS}"'
    download = (site / "_sources" / "notebooks" / name).read_text(encoding="utf-8")
    assert line.replace('"', r"\"") in download  # as JSON writes it
    assert "the published run's**" in download
    assert not re.findall(r"\]\((?:\d\d_|\.\./)\S*", download)


def assert_figures_enlarge(page):
    figure = page.locator(".cell_output img").first
    figure.click()
    enlarged = page.locator("dialog.enlarged img")
    assert enlarged.bounding_box()["width"] > 1.5 * figure.bounding_box()["width"]
    page.get_by_role("button", name="Close", exact=True).click()
    enlarged.wait_for(state="detached")


def assert_dark_with_the_device(page):
    def brightness(selector, style):
        colour = page.locator(selector).first.evaluate(f"node => getComputedStyle(node).{style}")
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    assert brightness("body", "backgroundColor") > 200
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("html[data-theme=dark]", state="attached")
    assert brightness("body", "backgroundColor") < 60
    assert brightness("table.dataframe td", "color") > 180
    assert brightness(".cell_output img", "backgroundColor") > 180


def test_the_wheel_builds_a_site_whose_every_page_works_offline(page, tmp_path):
    site = build_from_a_wheel(tmp_path)
    pages = [*site.glob("book/*.html"), *site.glob("notebooks/*.html")]
    assert len(pages) == len(chapters()) + len(list((project_root() / "book").glob("*.md")))
    faults = {}
    for path in pages:
        page.set_viewport_size(DESKTOP)
        page.goto(path.as_uri())
        faults[path.name, "desktop"] = faults_of(page)
        page.set_viewport_size(PHONE)
        faults[path.name, "phone"] = faults_of(page)
        assert (path.name, page.problems) == (path.name, [])
        assert_links_lead_somewhere(page, path)
        if path.parent.name == "notebooks":
            assert_a_way_in(page, site, f"{path.stem}.ipynb")

    page.goto((site / "notebooks" / "05_mapping.html").as_uri())
    assert (site / "book" / "references.html").as_uri() + "#cite-xu2021" in links_of(page)
    assert_figures_enlarge(page)
    assert_dark_with_the_device(page)
    assert "<strong>p1, p5</strong>" in (site / "book" / "api.html").read_text(encoding="utf-8")
    assert {place: found for place, found in faults.items() if found} == {}


def test_the_faults_of_a_page_are_found(page):
    cells = "".join(f"<td>column{number}</td>" for number in range(40))
    page.set_content(f"""<article>
        <p>The P@1 is {{glue:text}}`p1`.</p>
        <div style="overflow-x: auto"><table><tr><th>DE^F</th>{cells}</tr></table></div>
        <div><pre style="overflow-x: auto">{"step; " * 100}</pre></div>
        <p><code>Dt source</code> names a column, and D<sup>t</sup> is its symbol.</p>
    </article>""")
    assert set(faults_of(page)) == {
        "raw marks",
        "cut code",
        "lost row labels",
        "scrolling with no sign",
    }
    page.set_viewport_size(DESKTOP)
    faults = faults_of(page)
    assert len(faults["raw marks"]) == 2
    assert len(faults["clipped tables"]) == 1


def test_the_lexicon_page_can_be_searched_and_its_words_stay_text(page, tmp_path):
    words = ["</script><script>throw 1</script>", "<img src=x>", "$x$", "=1+1", "plain"]
    save_table(pd.DataFrame({"word": words}), tmp_path / "lexicon.html")
    page.goto((tmp_path / "lexicon.html").as_uri())
    page.wait_for_selector("table.dataTable td")
    assert page.locator("table.dataTable td").all_inner_texts() == words and page.problems == []
