"""Write a run's values into Markdown, as `<span data-quote="name">value</span>`.

Every renderer of notebooks shows a span's text, even one that drops the tag or its attribute.
"""

import re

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
# Characters that HTML, Markdown or MathJax could read as markup.
MARKUP = re.compile(r"""[!"#$&*:<=>@\[\\\]^_`{|}~]|(?<=www)\.|(?<=-)-""")
# MathJax and Sphinx's smart dashes act on entities too, but not across elements. So each of these
# characters gets an element of its own.
OWN_ELEMENT = "$\\-"


def _as_entity(match: re.Match[str]) -> str:
    entity = f"&#{ord(match[0])};"
    return f"<span>{entity}</span>" if match[0] in OWN_ELEMENT else entity


def escape_markup(value: str) -> str:
    """Escape a value as one line that HTML, Markdown and MathJax all show as it is."""
    return MARKUP.sub(_as_entity, " ".join(value.split()))


def fill_spans(text: str, values: dict[str, str]) -> tuple[str, list[str]]:
    """Write the values into the spans of a Markdown text.

    Returns:
        The new text, and a message for each span that is not closed or has no value. A span
        with no value loses its old one, which was another run's.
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
        return f"{match['opening']}{escape_markup(values.get(name, NO_VALUE))}</span>"

    return CODE_OR_SPAN.sub(fill, text), faults


def has_spans(text: str) -> bool:
    """Return whether a Markdown text has a span outside its code."""
    return any(match["name"] is not None for match in CODE_OR_SPAN.finditer(text))
