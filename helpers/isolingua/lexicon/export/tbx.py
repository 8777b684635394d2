"""Write a termbase in TBX-Basic (ISO 30042:2008), the edition that translation tools import."""

from html import escape
from pathlib import Path

import pandas as pd

from isolingua.errors import InputError
from isolingua.lexicon.edits import require_both_sides
from isolingua.lexicon.export.cells import (
    Metadata,
    cell_texts,
    replace_controls,
    rounded_cell_texts,
    written_forms,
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
_NOTED_COLUMNS = ("sense", "rank", "confidence", "score", "links")


def _escape_xml(text: str) -> str:
    """Escape text for an XML element."""
    return escape(replace_controls(text), quote=False)


def _optional_column(table: pd.DataFrame, name: str) -> list[str]:
    """Return a column's cells as text, or empty strings if the table lacks it."""
    return rounded_cell_texts(table[name]) if name in table else [""] * len(table)


def _render_note(facts: dict[str, str], indent: int) -> str:
    """Render the facts that have a value as one `note` element."""
    known = [f"{label}: {value}" for label, value in facts.items() if value]
    if not known:
        return ""
    return f"{' ' * indent}<note>{_escape_xml('; '.join(known))}</note>\n"


def _render_language_set(tag: str, term: str, example: str, count: str) -> str:
    """Render one side of an entry as a `langSet` element."""
    if example.strip():
        description = f'<descrip type="context">{_escape_xml(example)}</descrip>'
    else:  # TBX-Basic asks for a part of speech where there is no context
        description = '<termNote type="partOfSpeech">other</termNote>'
    facts = {"occurrences": count}
    return (
        f'        <langSet xml:lang="{tag}">\n'
        "          <tig>\n"
        f"            <term>{_escape_xml(term)}</term>\n"
        f"            {description}\n"
        f"{_render_note(facts, 12)}"
        "          </tig>\n"
        "        </langSet>\n"
    )


def _term_fields(table: pd.DataFrame, side: str, example_column: str) -> list[tuple[str, ...]]:
    """Return one side's term, example and count, for each entry."""
    terms = cell_texts(written_forms(table, side))
    examples = _optional_column(table, example_column)
    counts = _optional_column(table, f"{side}_count")
    return list(zip(terms, examples, counts, strict=True))


def require_language_tags(metadata: Metadata) -> list[str]:
    """Return both languages' tags, without which no translation tool imports a termbase."""
    tags = [tag for tag in metadata.language_tags() if tag]
    if len(tags) < len(metadata.languages):
        raise InputError(
            "a TBX file needs the codes of both languages; give them as `--languages en de`, or "
            'in Python as `languages=("en", "de")`'
        )
    return tags


def write_tbx(table: pd.DataFrame, path: Path, metadata: Metadata) -> None:
    """Write one concept for each entry, since two translations of a word need not be synonyms."""
    if "word" not in table or "translation" not in table:
        raise InputError("a TBX file needs the columns `word` and `translation`")
    if table.empty:
        raise InputError("the lexicon has no entries, and a TBX file needs at least one")
    require_both_sides(table)
    source_tag, target_tag = require_language_tags(metadata)
    sources = _term_fields(table, "word", "example_source")
    targets = _term_fields(table, "translation", "example_target")
    figures = {name: _optional_column(table, name) for name in _NOTED_COLUMNS}
    attested = _optional_column(table, "attested")
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write(_START.format(title=_escape_xml(metadata.title)))
        for row in range(len(table)):
            facts = {name: values[row] for name, values in figures.items()}
            if attested[row] == "False":
                facts["attested"] = "no, a guess from vectors alone"
            stream.write(f'      <termEntry id="entry-{row + 1}">\n')
            stream.write(_render_note(facts, 8))
            stream.write(_render_language_set(source_tag, *sources[row]))
            stream.write(_render_language_set(target_tag, *targets[row]))
            stream.write("      </termEntry>\n")
        stream.write(_END)
