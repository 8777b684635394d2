"""A termbase in TBX-Basic (ISO 30042:2008), the edition that translation tools import."""

from html import escape
from pathlib import Path

import pandas as pd

from isolingua.errors import InputError, warn
from isolingua.lexicon.export.cells import (
    Heading,
    as_written,
    printable,
    rounded_texts_of,
    texts_of,
)

# There is no DOCTYPE, since an importer that looks for the DTD beside the file would fail.
_START = """\
<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX-Basic" xml:lang="en">
  <martifHeader>
    <fileDesc>
      <titleStmt><title>{title}</title></titleStmt>
      <sourceDesc><p>Extracted automatically by isolingua</p></sourceDesc>
    </fileDesc>
    <encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>
  </martifHeader>
  <text>
    <body>
"""
_END = """\
    </body>
  </text>
</martif>
"""
_UNKNOWN_LANGUAGES = ("und-x-source", "und-x-target")
_NOTED_COLUMNS = ("sense", "rank", "confidence", "score", "links")


def _escaped(text: str) -> str:
    return escape(printable(text), quote=False)


def _texts(table: pd.DataFrame, name: str) -> list[str]:
    return rounded_texts_of(table[name]) if name in table else [""] * len(table)


def _note(facts: dict[str, str], indent: int) -> str:
    known = [f"{label}: {value}" for label, value in facts.items() if value]
    if not known:
        return ""
    return f"{' ' * indent}<note>{_escaped('; '.join(known))}</note>\n"


def _language_set(tag: str, term: str, example: str, base: str, count: str) -> str:
    if example.strip():
        description = f'<descrip type="context">{_escaped(example)}</descrip>'
    else:  # TBX-Basic asks for a part of speech where there is no context
        description = '<termNote type="partOfSpeech">other</termNote>'
    facts = {"base form": base if base != term else "", "occurrences": count}
    return (
        f'        <langSet xml:lang="{tag}">\n'
        "          <tig>\n"
        f"            <term>{_escaped(term)}</term>\n"
        f"            {description}\n"
        f"{_note(facts, 12)}"
        "          </tig>\n"
        "        </langSet>\n"
    )


def _side(table: pd.DataFrame, side: str, example_column: str) -> list[tuple[str, ...]]:
    """The term, its example, its base form and its count, for each entry."""
    terms = texts_of(as_written(table, side))
    examples = _texts(table, example_column)
    bases = _texts(table, f"{side}_base")
    counts = _texts(table, f"{side}_count")
    return list(zip(terms, examples, bases, counts, strict=True))


def _tags(heading: Heading) -> list[str]:
    tags = heading.language_tags()
    if None in tags:
        warn(
            "a translation tool needs the codes of both languages to import a TBX file; give "
            "`languages`, such as ('en', 'de')"
        )
    return [tag or unknown for tag, unknown in zip(tags, _UNKNOWN_LANGUAGES, strict=True)]


def write_tbx(table: pd.DataFrame, path: Path, heading: Heading) -> None:
    """One concept for each entry, since two translations of a word need not be synonyms."""
    if "word" not in table or "translation" not in table:
        raise InputError("a TBX file needs the columns `word` and `translation`")
    if table.empty:
        raise InputError("the lexicon has no entries, and a TBX file needs at least one")
    source_tag, target_tag = _tags(heading)
    sources = _side(table, "word", "example_source")
    targets = _side(table, "translation", "example_target")
    figures = {name: _texts(table, name) for name in _NOTED_COLUMNS}
    attested = _texts(table, "attested")
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write(_START.format(title=_escaped(heading.title)))
        for row in range(len(table)):
            facts = {name: values[row] for name, values in figures.items()}
            if attested[row] == "False":
                facts["attested"] = "no, a guess from vectors alone"
            stream.write(f'      <termEntry id="entry-{row + 1}">\n')
            stream.write(_note(facts, 8))
            stream.write(_language_set(source_tag, *sources[row]))
            stream.write(_language_set(target_tag, *targets[row]))
            stream.write("      </termEntry>\n")
        stream.write(_END)
