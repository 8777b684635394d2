import io
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.text import Text

from isolingua import plots
from isolingua.errors import InputWarning

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """A machine with only DejaVu, the last-resort font, and the fonts that lie in this folder."""
    manager = font_manager.fontManager
    shipped = [
        entry
        for entry in manager.ttflist
        if Path(entry.fname).is_relative_to(mpl.get_data_path())
        and entry.name.startswith(("DejaVu", "Last Resort"))
    ]
    monkeypatch.setattr(manager, "ttflist", shipped)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: map(str, tmp_path.iterdir()))
    return tmp_path


def install(folder, family, characters):
    """Write a font in which each of the characters is a filled square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 900), (900, 900), (900, 0)):
        pen.lineTo(corner)
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "square"])
    builder.setupCharacterMap({ord(character): "square" for character in characters})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "square": (1000, 0)})
    builder.setupHorizontalHeader(ascent=900, descent=-100)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family})
    builder.setupOS2()
    builder.setupPost()
    builder.save(folder / f"{family}.ttf")


def save():
    plt.savefig(io.BytesIO(), format="png", bbox_inches="tight")


def families(word):
    return {
        tuple(text.get_fontfamily()) for text in plt.gcf().findobj(Text) if text.get_text() == word
    }


def test_each_script_is_drawn_in_a_font_that_has_it(installed, caplog):
    install(installed, "TinyHan", "书")
    install(installed, "TinyThai", "ก")
    (installed / "damaged.ttf").write_bytes(b"not a font")
    axes = plots.panels("书 in bold")
    axes.bar(["book", "ก"], [1, 2])
    word = axes.text(0.5, 1.5, "书", size=40, color="black")
    save()
    assert families("book") == {("DejaVu Sans",)}
    assert "TinyThai" in families("ก").pop()
    assert not [record for record in caplog.records if record.levelname == "WARNING"]
    axes.figure.canvas.draw()
    pixels = np.asarray(axes.figure.canvas.buffer_rgba())[::-1, :, 0]
    left, bottom, right, top = word.get_window_extent().extents.astype(int)
    assert np.mean(pixels[bottom:top, left:right] == 0) > 0.6


def test_a_script_without_a_font_gets_one_warning_that_says_what_to_install():
    plots.link_grid(["book", "read"], ["书。", "读", "ก"], [(0, 0)], [])
    with pytest.warns(InputWarning, match="Thai.*Han.*Noto Sans Thai and Noto Sans CJK") as caught:
        save()
        plt.gca().set_title("图书馆")
        save()
    assert len(caught) == 1


def test_a_font_is_used_as_soon_as_it_is_installed(installed):
    plots.panels("书")
    with pytest.warns(InputWarning, match="Han"):
        save()
    install(installed, "TinyLate", "书")
    plots.panels("书")
    save()
    assert families("书") == {("DejaVu Sans", "TinyLate")}


def test_axes_of_the_callers_own_get_fonts_too(installed):
    install(installed, "TinyLabel", "书")
    plots.label(plt.gca(), "书", "y")
    save()
    assert families("书") == {("DejaVu Sans", "TinyLabel")}


def test_latin_and_arabic_keep_the_default_font(installed):
    install(installed, "TinyArabic", "كتابö")
    plots.link_grid(["schön"], ["كتاب\u200f"], [(0, 0)], [])
    save()
    assert families("schön") == families("كتاب\u200f") == {("DejaVu Sans",)}
