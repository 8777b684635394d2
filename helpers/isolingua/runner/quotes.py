"""A run's values in its prose, as `<span data-quote="name">value</span>`.

Every renderer of notebooks shows a span's text, even one that drops the tag or its attribute.
"""

import ast
import re
from contextlib import suppress

from isolingua.chapters.results import Notebook, outputs

NO_VALUE = "(no value in this run)"
# Code, in which a span is only an example: a fenced block, or a stretch between backticks.
CODE = r"""
    ^[ >]*(?P<fence>`{3,}(?=[^`{\n]*$)|~{3,}) (?s:.*?) ^[ >]*(?P=fence)
  | (?<![`\\])(?P<ticks>`+)(?!`) (?:.|\n(?!\s*\n))+? (?<!`)(?P=ticks)(?!`)
"""
SPAN = r"""
    (?P<opening><span\s(?:[^<>]*\s)?data-quote\s*=\s*["']?(?P<name>[^"'<>\s]*)[^<>]*>)
    (?P<rest>(?:<span>&\#\d+;</span>|(?!</?span|\n\s*\n)(?s:.))*+</span>)?
"""
CODE_OR_SPAN = re.compile(f"{CODE}|{SPAN}", re.VERBOSE | re.MULTILINE)
MARKUP = re.compile(r"""[!"#$&*:<=>@\[\\\]^_`{|}~]|(?<=www)\.|(?<=-)-""")
# MathJax and Sphinx's typography read entities too, but make no formula or dash across elements.
SET_APART = "$\\-"


def quoted_values(notebook: Notebook) -> dict[str, str]:
    """What `chapter.quote`, or MyST-NB's `glue`, has stored among the outputs."""
    values = {}
    for output in outputs(notebook):
        scrap = output.get("metadata", {}).get("scrapbook", {})
        stored = output.get("data", {}).get(f"{scrap.get('mime_prefix', '')}text/plain")
        if "name" in scrap and stored is not None:
            values[scrap["name"]] = _without_quotation_marks("".join(stored))
    return values


def _without_quotation_marks(text: str) -> str:
    if text.startswith(("'", '"')):
        with suppress(ValueError, SyntaxError):
            return str(ast.literal_eval(text))
    return text


def _entity(match: re.Match[str]) -> str:
    entity = f"&#{ord(match[0])};"
    return f"<span>{entity}</span>" if match[0] in SET_APART else entity


def as_text(value: str) -> str:
    """One line that HTML, Markdown and MathJax all leave as it is."""
    return MARKUP.sub(_entity, " ".join(value.split()))


def fill_spans(text: str, values: dict[str, str]) -> tuple[str, list[str]]:
    """Markdown with these values in its spans, and a phrase for each span that could not have one.

    Such a span loses what it held, which was another run's.
    """
    faults = []

    def fill(match: re.Match[str]) -> str:
        name = match["name"]
        if name is None:
            return match[0]
        if match["rest"] is None:
            faults.append(f"the span {name!r} has no </span>")
            return match[0]
        if name not in values:
            faults.append(f"the span {name!r} has no value from chapter.quote")
        return f"{match['opening']}{as_text(values.get(name, NO_VALUE))}</span>"

    return CODE_OR_SPAN.sub(fill, text), faults


def has_spans(text: str) -> bool:
    return any(match["name"] is not None for match in CODE_OR_SPAN.finditer(text))
