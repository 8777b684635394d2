import sys

import numpy as np
import pandas as pd
import pytest

from isolingua import InputError, show_table
from isolingua.lexicon.export import save_table

MARKUP = ["</script><script>throw 1</script>", "<img src=x>", "<!--<script>", "&amp;", "{script}"]
WORDS = [*MARKUP, "$x$", "=1+1", "true", "NA", "007", "1-2", "(", "كتاب"]
OVERFLOW = """() => Math.max(
    ...[...document.querySelectorAll("html, .scroller")].map(e => e.scrollWidth - e.clientWidth)
)"""


@pytest.fixture
def lexicon():
    rows = [
        ("warehouse", "Lagerhaus", 0.9, 10, "A full warehouse.", "Ein volles Lagerhaus."),
        ("houses", "Häuser", 0.25, 9, "Warehouses are no houses. " * 30, "Keine Häuser."),
        ("house", "Haus", 1.0, 100, "The house of the zebra.", "Das Haus des Zebras."),
        ("apples", "Äpfel", np.nan, 0, None, None),
        ("book", "كِتاب", 0.5, 2, "A book.", "هذا كِتاب."),
        ("beef", "Rindfleischetikettierungsüberwachung" * 2, 0.1, 1, "x" * 500, "y"),
    ]
    columns = ["word", "translation_written", "confidence", "links"]
    table = pd.DataFrame(rows, columns=[*columns, "example_source", "example_target"])
    return table.assign(
        translation=table["translation_written"].str.lower(),
        rank=1,
        word_count=1234,
        attested=table["links"] > 0,
    )


@pytest.fixture
def opened(page, tmp_path):
    def opened(table):
        save_table(table, tmp_path / "lexicon.html", ("en", "de"))
        page.goto((tmp_path / "lexicon.html").as_uri())

    yield opened
    assert page.problems == []


@pytest.fixture
def displayed(monkeypatch):
    """The HTML that is sent to the notebook."""
    outputs = []
    monkeypatch.setattr("IPython.display.display", lambda shown: outputs.append(shown.data))
    return outputs


def column(page, number):
    return page.locator(f"tbody td:nth-child({number})").all_inner_texts()


def test_a_notebook_stores_only_the_first_rows(lexicon, displayed):
    show_table(lexicon, 2)
    assert "Häuser" in displayed[0]
    assert "Äpfel" not in displayed[0]


def test_showing_a_table_without_ipython_says_what_to_install(lexicon, monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython", None)
    with pytest.raises(InputError, match="pip install ipython"):
        show_table(lexicon)


@pytest.mark.slow
def test_words_and_examples_stay_text(page, opened):
    names = ["word", "translation", "example_source", "example_target", "<i>note</i>"]
    opened(pd.DataFrame(dict.fromkeys(names, WORDS)))
    assert column(page, 1) == WORDS
    for entry in page.locator(".entry").all():
        entry.click()
    assert page.locator(".details p:first-child").all_inner_texts() == WORDS
    assert page.locator("img, i").count() == 0
    arabic = page.locator(".entry td:first-child").last
    assert arabic.evaluate("cell => getComputedStyle(cell).direction") == "rtl"


@pytest.mark.slow
def test_a_search_puts_whole_words_first_and_ignores_case_and_marks(page, opened, lexicon):
    opened(lexicon)
    search = page.get_by_role("searchbox")
    expected = {
        "HOUSE ": ["house", "houses", "warehouse"],
        "apfel": ["apples"],
        "كتاب": ["book"],
        ".*": [],
        "zebra": [],
    }
    for query, words in expected.items():
        search.fill(query)
        assert column(page, 1) == words
    page.get_by_label("in examples too").check()
    assert column(page, 1) == ["house"]
    search.fill("")
    page.get_by_label("confidence ≥").fill("0.9")
    assert column(page, 1) == ["warehouse", "house"]


@pytest.mark.slow
def test_a_click_on_a_heading_sorts_up_then_down_then_not_at_all(page, opened, lexicon):
    opened(lexicon)
    for links in ("0 1 2 9 10 100", "100 10 9 2 1 0", "10 9 100 0 2 1"):
        page.get_by_role("columnheader", name="links").click()
        assert column(page, 5) == links.split()
    page.get_by_role("columnheader", name="translation").click()
    assert column(page, 1)[:4] == ["apples", "house", "houses", "warehouse"]
    page.get_by_role("columnheader", name="confidence").click(click_count=2)
    assert column(page, 4) == ["1.000", "0.900", "0.500", "0.250", "0.100", ""]


@pytest.mark.slow
@pytest.mark.parametrize("width", [390, 1280])
def test_an_entry_opens_within_the_width_of_the_screen(page, opened, lexicon, width):
    page.set_viewport_size({"width": width, "height": 800})
    opened(lexicon)
    for entry in page.locator(".entry").all():
        entry.click()
    details = page.locator(".details").nth(1)
    assert details.locator("mark").all_inner_texts() == ["houses", "Häuser"]
    assert "word count: 1234" in details.inner_text()
    assert page.locator(".entry:has(.guess) td:first-child").all_inner_texts() == ["apples"]
    assert page.evaluate(OVERFLOW) == 0
    page.locator(".entry").first.click()
    assert page.locator(".details").count() == len(lexicon) - 1


@pytest.mark.slow
def test_a_long_table_is_drawn_in_pages_and_searched_whole(page, opened):
    opened(pd.DataFrame({"word": [f"w{number}" for number in range(1020)]}))
    page.get_by_role("button", name="Next").click()
    assert column(page, 1) == [f"w{number}" for number in range(50, 100)]
    assert page.get_by_role("status").inner_text() == "51–100 of 1,020"
    page.get_by_role("searchbox").fill("w1019")
    assert column(page, 1) == ["w1019"]
    assert page.get_by_role("button", name="Next").is_disabled()
    opened(pd.DataFrame())
    assert page.get_by_role("status").inner_text() == "Nothing found"


@pytest.mark.slow
def test_any_frame_can_be_shown(page, displayed):
    row = [["a", "b"], pd.Timestamp("2020-01-02"), -np.inf, 2**60 + 1, pd.NA, 1 / 3, "c"]
    table = pd.DataFrame([row], columns=["same", "same", 3, ("a", "b"), "none", "third", "kind"])
    table = table.astype({"none": "Int64", "kind": "category"})
    show_table(table, None)
    page.set_content(displayed[0])
    cells = ["['a', 'b']", "2020-01-02 00:00:00", "-inf", str(2**60 + 1), "", "0.333", "c"]
    assert page.locator("td").all_inner_texts() == cells
    assert page.problems == []


@pytest.mark.slow
def test_two_tables_in_a_notebook_work_apart(page, lexicon, displayed):
    show_table(lexicon, 2)
    show_table(lexicon, 3)
    page.set_content("".join(displayed))
    page.get_by_role("searchbox").first.fill("ware")
    assert page.get_by_role("status").all_inner_texts() == ["1–1 of 1", "1–3 of 3"]
    assert page.problems == []
