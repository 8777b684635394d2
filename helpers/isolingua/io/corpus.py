"""Parallel text, from any of the forms in which it is passed around."""

import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from isolingua.errors import InputError
from isolingua.io import tables
from isolingua.io.text import decode_lines, open_bytes, read_lines, unpacked, without_surplus
from isolingua.text.corpus import Corpus

Sides = tuple[Sequence[str], Sequence[str]]


def read_parallel(
    source: Any,
    target: Any = None,
    *,
    columns: tables.Columns | None = None,
    header: bool | None = None,
    languages: Sequence[str] | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Read sentence pairs. Text is put in NFC and stripped of outer white space.

    Args:
        source: With `target`: a file with one sentence a line, or a list of sentences. Alone: a
            file of `source ||| target` lines, a TSV, CSV or TMX file, an OPUS zip, a frame, or
            a list of pairs. Files may be gzipped.
        target: The other file or list.
        columns: For a table, the source and target columns, by name or zero-based number.
            Required when there are more than two.
        header: Whether a table's first row names its columns. By default it does if `columns`
            are names, or if it holds language names or codes or words such as "source".
        languages: The source and target language codes. They pick the sides of TMX, of an OPUS
            zip, and of a table whose header holds both.
        encoding: The encoding of a file with no byte-order mark, if it is not UTF-8.
    """
    if languages is not None and (isinstance(languages, str) or len(languages) != 2):
        raise InputError("languages must be two codes, such as ('en', 'de')")
    skipped = 0
    names = [
        str(side) if isinstance(side, str | Path) else label
        for side, label in ((source, "the source"), (target, "the target"))
    ]
    sides: Sides
    if target is not None:
        sides = _side(source, encoding), _side(target, encoding)
    elif not isinstance(source, str | Path):
        sides = _from_table(source, columns)
    elif (form := _container(source)) == "tmx":
        from isolingua.io.tmx import read_tmx

        first, second, skipped = read_tmx(source, languages)
        sides = first, second
    elif form == "zip":
        sides = read_opus_zip(source, languages, encoding)
    else:
        sides = _from_lines(read_lines(source, encoding), names[0], columns, header, languages)

    left, right = (_cleaned(side, name) for side, name in zip(sides, names, strict=True))
    left, right = without_surplus(left, len(right)), without_surplus(right, len(left))
    if len(left) != len(right):
        raise InputError(
            f"{names[0]} has {len(left):,} lines but {names[1]} has {len(right):,}; "
            "parallel text needs one line a sentence on both sides"
        )
    if not any(a and b for a, b in zip(left, right, strict=True)):
        raise InputError(f"{names[0]}: holds no pair with text on both sides")
    return Corpus(left, right, {"a language is missing": skipped} if skipped else {})


def _side(side: Any, encoding: str | None) -> list[str]:
    return read_lines(side, encoding) if isinstance(side, str | Path) else list(side)


def _cleaned(sentences: Iterable[Any], name: str) -> list[str]:
    cleaned = []
    for number, sentence in enumerate(sentences):
        if not isinstance(sentence, str):
            import pandas as pd

            if pd.isna(sentence) is not True:
                raise InputError(f"{name}: item {number} is {sentence!r}, not a string")
            sentence = ""
        cleaned.append(unicodedata.normalize("NFC", sentence).strip())
    return cleaned


def _container(path: str | Path) -> str:
    with open_bytes(path) as stream:
        start = stream.peek(1024)[:1024]
    if start.startswith(b"PK\x03\x04"):
        return "zip"
    markup = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \r\n\t")
    is_xml = markup.startswith((b"<?xml", b"<tmx", b"<!DOCTYPE tmx"))
    return "tmx" if is_xml or ".tmx" in Path(str(path).lower()).suffixes else "text"


def _from_table(table: Any, columns: tables.Columns | None) -> Sides:
    import pandas as pd

    frame = pd.DataFrame(table)
    if columns is None and frame.shape[1] != 2:
        raise InputError(
            f"the table has {frame.shape[1]} columns; give pairs, or choose two with `columns`"
        )
    indices = tables.column_indices(list(map(str, frame.columns)), columns or (0, 1), "the table")
    source, target = (_cleaned(frame.iloc[:, index], f"column {index}") for index in indices)
    for index, side in zip(indices, (source, target), strict=True):
        tables.require_sentences(side, "the table", index)
    return source, target


def _from_lines(
    lines: list[str],
    name: str,
    columns: tables.Columns | None,
    header: bool | None,
    languages: Sequence[str] | None,
) -> Sides:
    sample = [line for line in lines[:1000] if line.strip()]
    if not any(map(str.strip, lines)):
        raise InputError(f"{name}: is empty")
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    bars, tabs = (sum(mark in line for line in sample) for mark in ("|||", "\t"))
    if suffix == ".csv":
        return tables.select_columns(tables.csv_rows(lines, name), name, columns, header, languages)
    if suffix == ".tsv" and tabs or tabs > bars:
        return tables.select_columns(tables.tsv_rows(lines), name, columns, header, languages)
    source, target = [], []
    for number, line in enumerate(lines, start=1):
        parts = line.split("|||") if line.strip() else ["", ""]
        if len(parts) > 2:
            raise InputError(f"{name}, line {number}: has more than one |||")
        if len(parts) < 2:
            raise InputError(
                f"{name}, line {number}: has no ||| or tab between two sentences; give the other "
                "language as a second file, or name a comma-separated file .csv"
            )
        source.append(parts[0])
        target.append(parts[1])
    return source, target


def read_opus_zip(
    path: str | Path, languages: Sequence[str] | None, encoding: str | None = None
) -> Sides:
    """The two files `NAME.xx-yy.xx` and `NAME.xx-yy.yy` of an archive, never extracted to disk."""
    try:
        archive = zipfile.ZipFile(Path(path).expanduser())
    except zipfile.BadZipFile:
        raise InputError(f"{path}: the archive is cut short or damaged") from None
    with archive:
        members = {
            Path(member.filename).suffix[1:].lower(): member
            for member in archive.infolist()
            if not Path(member.filename).name.startswith(".") and not member.is_dir()
        }
        if "[Content_Types].xml" in archive.namelist():
            raise InputError(f"{path}: is a workbook or document; save it as CSV or TSV")
        codes = sorted(set(members) - {"", "xml", "ids", "txt", "md", "scores"})
        wanted = [code.lower() for code in languages or codes]
        if len(wanted) != 2 or not set(wanted) <= set(members):
            raise InputError(
                f"{path}: its files end in {', '.join(codes) or 'no language code'}; name two "
                "with the `languages` option"
            )
        if languages is None and "en" in wanted:
            wanted.sort(key=lambda code: code != "en")
        sides = []
        for member in (members[code] for code in wanted):
            name = f"{path}: {member.filename}"
            with archive.open(member) as packed:
                stream = unpacked(packed, name, member.compress_size)
                sides.append(list(decode_lines(stream, name, encoding)))
    if len(sides[0]) != len(sides[1]):
        raise InputError(f"{path}: its files have {len(sides[0]):,} and {len(sides[1]):,} lines")
    return sides[0], sides[1]
