"""Fonts for the scripts that the default font lacks."""

import logging
import unicodedata
from collections import defaultdict
from contextlib import suppress
from weakref import WeakKeyDictionary

from fontTools.unicodedata import script, script_name
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure, FigureBase
from matplotlib.font_manager import FontEntry, FontProperties
from matplotlib.text import Text

from isolingua.errors import warn

# This font ships with matplotlib, and draws a box for any character. Naming it avoids matplotlib's
# warning for each missing glyph.
LAST_RESORT = "Last Resort High-Efficiency"
_CJK = "Noto Sans CJK (fonts-noto-cjk on Debian and Ubuntu)"
_SYMBOLS = "Noto Sans Symbols 2 or Noto Emoji"
_TO_INSTALL = {
    "Han": _CJK,
    "Hiragana": _CJK,
    "Katakana": _CJK,
    "Hangul": _CJK,
    "Bopomofo": _CJK,
    "symbol": _SYMBOLS,
}
_warned: WeakKeyDictionary[FigureBase, set[str]] = WeakKeyDictionary()


def _covered_characters(path: str, characters: set[str]) -> set[str]:
    """Return those of the characters that a font file has a glyph for."""
    try:
        font = font_manager.get_font(path)
    except (OSError, RuntimeError):  # matplotlib's list of fonts outlives their files
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}


def _font_file(properties: FontProperties, family: str) -> str:
    """Find a family's font file quietly. matplotlib caches the answer, and logs nothing later."""
    wanted = properties.copy()
    wanted.set_family(family)
    logger = logging.getLogger(font_manager.__name__)
    level = logger.level
    logger.setLevel(logging.ERROR)  # a fallback that has no bold face is no fault
    try:
        return font_manager.findfont(wanted, fallback_to_default=False)
    except ValueError:
        return ""
    finally:
        logger.setLevel(level)


def _missing_characters(text: Text) -> set[str]:
    """Return the visible characters of a text that none of its fonts has."""
    missing = {
        character
        for character in text.get_text()
        if not character.isascii() and unicodedata.category(character) not in ("Cc", "Cf")
    }
    for family in text.get_fontfamily():
        if missing:
            missing -= _covered_characters(_font_file(text.get_fontproperties(), family), missing)
    return missing


def _add_new_fonts() -> None:
    """Tell matplotlib of the fonts that were installed after it made its list."""
    known = {entry.fname for entry in font_manager.fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError, ValueError):  # a bitmap font, or a damaged one
            font_manager.fontManager.addfont(path)


def _font_rank(entry: FontEntry) -> tuple[bool, bool, str]:
    """Return a sort key that puts the fonts most like the default first."""
    return "Sans" not in entry.name, "Mono" in entry.name, entry.name


def _families_for(characters: set[str]) -> list[str]:
    """Choose a few installed font families that cover the characters, by greedy set cover."""
    coverage: dict[str, set[str]] = {}
    for entry in sorted(font_manager.fontManager.ttflist, key=_font_rank):
        is_placeholder = entry.name.replace(" ", "").lstrip(".").startswith("LastResort")
        if entry.style == "normal" and not is_placeholder and entry.name not in coverage:
            coverage[entry.name] = _covered_characters(entry.fname, characters)
    families = []
    left = set(characters)
    while any(covered & left for covered in coverage.values()):
        family = max(coverage, key=lambda name: len(coverage[name] & left))
        families.append(family)
        left -= coverage[family]
    return families


def _add_family(text: Text, family: str) -> None:
    """Append a family to a text's fonts, and look it up before matplotlib would log doing so."""
    text.set_fontfamily([*text.get_fontfamily(), family])
    _font_file(text.get_fontproperties(), family)


def _warn_of_scripts(figure: FigureBase, characters: set[str]) -> None:
    """Warn of the scripts that no font covers, once for each figure and script."""
    examples = defaultdict(list)
    for character in sorted(characters):
        examples[script_name(script(character))].append(character)
    # Punctuation and marks belong to no script, and come with the font of the words beside them.
    symbols = []
    for name in ("Common", "Inherited", "Unknown"):
        symbols += examples.pop(name, [])
    warned = _warned.setdefault(figure, set())
    if not examples and not warned:
        examples["symbol"] = symbols
    names = [name for name in examples if name not in warned]
    if not names:
        return
    warned.update(names)
    scripts = ", ".join(f"{name} characters ({' '.join(examples[name][:3])})" for name in names)
    fonts = dict.fromkeys(_TO_INSTALL.get(name, f"Noto Sans {name}") for name in names)
    warn(
        f"no installed font has the figure's {scripts}, so they are drawn as boxes; "
        f"install {' and '.join(fonts)}, and draw it again"
    )


def use_fallback_fonts(figure: FigureBase) -> None:
    """Give each text of a figure the fonts that it needs, and warn of a script that has none."""
    for axes in figure.findobj(Axes):
        # The labels of a categorical axis have no text until they are asked for.
        for axis in (axes.xaxis, axes.yaxis):
            if axis.units is not None:
                axis.get_ticklabels()
    texts = [text for text in figure.findobj(Text) if _missing_characters(text)]
    if not texts:
        return
    _add_new_fonts()
    families = _families_for(set().union(*map(_missing_characters, texts)))
    unavailable: set[str] = set()
    for text in texts:
        for family in families:
            if _missing_characters(text):
                _add_family(text, family)
        if _missing_characters(text):
            unavailable |= _missing_characters(text)
            _add_family(text, LAST_RESORT)
    if unavailable:
        _warn_of_scripts(figure, unavailable)


class FallbackFigure(Figure):
    """A figure that adds fallback fonts to all its texts each time it is drawn."""

    def draw(self, renderer: RendererBase) -> None:
        use_fallback_fonts(self)
        super().draw(renderer)

    def __repr__(self) -> str:
        return super().__repr__().replace(type(self).__name__, "Figure")
