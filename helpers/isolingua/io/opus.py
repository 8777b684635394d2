"""Sentence pairs from an OPUS zip, which may be too large to hold."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from isolingua.errors import InputError
from isolingua.io.content import checked_languages
from isolingua.io.decoding import file_lines
from isolingua.io.files import file_at, zip_members
from isolingua.io.folders import data_files, pair_of_files
from isolingua.io.forms import form_of


def opus_pairs(
    path: str | Path, languages: Sequence[str] | None, encoding: str | None = None
) -> Iterator[tuple[str, str]]:
    """The stripped lines of `NAME.xx-yy.xx` and `NAME.xx-yy.yy`, a pair at a time, with markup.

    If one file is longer than the other, the error comes after the last pair.
    """
    archive = file_at(path)
    if form_of(archive, encoding) != "zip":
        raise InputError(f"{path}: is not a zip archive; if it was downloaded, delete it")
    wanted = None if languages is None else checked_languages(languages)
    files = data_files(zip_members(archive))
    source_file, target_file, _ = pair_of_files(files, wanted, archive.name)
    source_count = 0
    target_count = 0
    has_surplus = False
    lines = zip_longest(file_lines(source_file, encoding), file_lines(target_file, encoding))
    for source, target in lines:
        source_count += source is not None
        target_count += target is not None
        if source is not None and target is not None:
            yield source.strip(), target.strip()
        elif (source or target or "").strip():
            has_surplus = True
    if has_surplus:
        raise InputError(f"{path}: its files have {source_count:,} and {target_count:,} lines")
