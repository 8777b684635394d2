"""Write scored sentence pairs as a table or as a translation memory (TMX 1.4b)."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from isolingua import __version__
from isolingua.atomic import replacing
from isolingua.errors import InputError
from isolingua.io.spreadsheet import write_table
from isolingua.text.links import Languages

SUFFIXES = (".tsv", ".csv", ".tmx")
_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")

ScoredPair = tuple[str, str, float]


def check_pair_file(path: str | Path) -> Path:
    """Return the path, or refuse it for its suffix."""
    if Path(path).suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: sentence pairs are written as {', '.join(SUFFIXES)}")
    return Path(path).expanduser()


def _write_memory(rows: Sequence[ScoredPair], path: Path, tags: Sequence[str]) -> None:
    root = ElementTree.Element("tmx", version="1.4")
    header = {
        "creationtool": "isolingua",
        "creationtoolversion": __version__,
        "segtype": "sentence",
        "o-tmf": "isolingua",
        "adminlang": "en",
        "srclang": tags[0],
        "datatype": "plaintext",
    }
    ElementTree.SubElement(root, "header", header)
    body = ElementTree.SubElement(root, "body")
    for source, target, score in rows:
        if source and target:
            unit = ElementTree.SubElement(body, "tu")
            ElementTree.SubElement(unit, "prop", type="x-score").text = f"{score:.3f}"
            for tag, text in zip(tags, (source, target), strict=True):
                variant = ElementTree.SubElement(unit, "tuv", {_XML_LANGUAGE: tag})
                ElementTree.SubElement(variant, "seg").text = _NOT_IN_XML.sub(" ", text)
    ElementTree.indent(root)
    with replacing(path) as scratch:
        ElementTree.ElementTree(root).write(scratch, encoding="UTF-8", xml_declaration=True)


def write_pairs(rows: Sequence[ScoredPair], path: str | Path, languages: Languages | None) -> None:
    """Write pairs in the format of the path's suffix. A table's columns are named by language."""
    path = check_pair_file(path)
    tags = [tag for tag in languages or () if tag]
    if path.suffix.lower() != ".tmx":
        names = tags if len(set(tags)) == 2 else ["source", "target"]
        write_table(pd.DataFrame(rows, columns=[*names, "score"]).round(3), path)
    elif len(tags) == 2:
        _write_memory(rows, path, tags)
    else:
        raise InputError(
            "a TMX file needs the codes of both languages; give them as `--languages en de`, or "
            'in Python as `languages=("en", "de")`'
        )
