import os
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest

from isolingua.datasets.resources import project_root
from isolingua.lexicon.searchable import searchable_table
from isolingua.runner.notebooks import chapters

pytestmark = pytest.mark.slow

INSPECT = r"""async () => {
    if (window.MathJax?.startup) await MathJax.startup.promise;
    const all = selector => [...document.querySelectorAll(selector)];
    const prose = document.querySelector("article").cloneNode(true);
    prose.querySelectorAll("pre, code, script, .cell, .math, .sig").forEach(n => n.remove());
    return {
        "raw mathematics": all(".math").filter(m => !m.querySelector("mjx-container")).length,
        "faulty mathematics": all("mjx-merror").length,
        "missing images": all("img").filter(image => !image.naturalWidth).length,
        "stray markup": prose.textContent.match(/\$|\{glue|\{doc|\{cite|\*\*/g)?.length ?? 0,
        "sideways overflow": Math.max(document.documentElement.scrollWidth - innerWidth, 0),
    };
}"""


def test_the_wheel_builds_a_site_whose_every_page_works_offline(page, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, project_root()], check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    code = (
        "from isolingua import cli; assert 'installed' in cli.__file__; exit(cli.main(['build']))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, check=True)

    site = tmp_path / "_build" / "html"
    pages = [*site.glob("book/*.html"), *site.glob("notebooks/*.html")]
    assert len(pages) == len(chapters()) + len(list((project_root() / "book").glob("*.md")))
    for path in pages:
        page.goto(path.as_uri())
        faults = {name: count for name, count in page.evaluate(INSPECT).items() if count}
        assert (path.name, faults, page.problems) == (path.name, {}, [])
        links = map(urlsplit, page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"))
        targets = [Path(unquote(link.path)) for link in links if link.scheme == "file"]
        assert all(target.exists() for target in targets)
        if path.parent.name == "notebooks":
            assert f"{path.stem}.ipynb" in [target.name for target in targets]


def test_the_lexicon_page_can_be_searched_and_its_words_stay_text(page, tmp_path):
    words = ["</script><script>throw 1</script>", "<img src=x>", "$x$", "=1+1", "plain"]
    searchable_table(pd.DataFrame({"word": words}), tmp_path / "lexicon.html", rows=2)
    page.goto((tmp_path / "lexicon.html").as_uri())
    page.wait_for_selector("table.dataTable td")
    assert page.locator("table.dataTable td").all_inner_texts() == words and page.problems == []
