"""Stream sentence pairs from an OPUS zip, which may be too large to hold in memory."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from isolingua.errors import InputError
from isolingua.io.decoding import read_file_lines
from isolingua.io.files import locate_file
from isolingua.io.folders import find_file_pair
from isolingua.io.formats.archives import read_zip
from isolingua.io.readers import detect_format


def stream_opus_pairs(
    path: str | Path, languages: tuple[str, str] | None
) -> Iterator[tuple[str, str]]:
    """Yield the stripped lines of `NAME.xx-yy.xx` and `NAME.xx-yy.yy` in pairs, with markup.

    If one file is longer than the other, the error comes after the last pair.
    """
    archive = locate_file(path)
    if detect_format(archive, None).name != "ZIP":
        raise InputError(f"{path}: is not a zip archive; if it was downloaded, delete it")
    folder = read_zip(archive, None)
    source_file, target_file, _ = find_file_pair(folder, languages)
    source_lines = read_file_lines(source_file, None)
    target_lines = read_file_lines(target_file, None)
    source_count = 0
    target_count = 0
    has_unpaired_text = False
    for source, target in zip_longest(source_lines, target_lines):
        source_count += source is not None
        target_count += target is not None
        if source is not None and target is not None:
            yield source.strip(), target.strip()
        elif (source or target or "").strip():
            has_unpaired_text = True
    if has_unpaired_text:
        raise InputError(f"{path}: its files have {source_count:,} and {target_count:,} lines")
