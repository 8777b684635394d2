"""Read text to score, in one language or several, and the lines of a plain file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import overload

from isolingua.arguments import as_strings, require_type, type_checked
from isolingua.errors import InputError
from isolingua.io.content import Content, DataFolder, TextLines, TextOptions
from isolingua.io.decoding import read_file_lines
from isolingua.io.files import locate_file
from isolingua.io.folders import list_language_files
from isolingua.io.readers import read_file, read_path, refuse_binary
from isolingua.io.sentences import count_to_last_text, line_up, select_texts


def read_lines(path: str | Path, encoding: str | None = None) -> list[str]:
    """Read the lines of a text file, which may be compressed. They are put in NFC, and no more."""
    file = locate_file(path)
    refuse_binary(file)
    return list(read_file_lines(file, encoding))


def _read_one_file(path: str | Path, options: TextOptions) -> TextLines:
    require_type("each file", path, str | Path)
    return select_texts(read_path(path, options.encoding), options)


def read_aligned(paths: Sequence[str | Path], encoding: str | None = None) -> list[list[str]]:
    """Read the texts of several files, which must hold equally many."""
    return line_up([_read_one_file(path, TextOptions(encoding=encoding)) for path in paths])


def _read_whole_folder(folder: DataFolder, options: TextOptions) -> dict[str, list[str]]:
    files = list_language_files(folder)
    sides = [
        select_texts(read_file(file, options.encoding), replace(options, language=label))
        for label, file in files.items()
    ]
    return dict(zip(files, line_up(sides), strict=True))


def _check_languages(languages: Sequence[str]) -> list[str]:
    labels = as_strings("languages", languages)
    if not labels:
        raise InputError("languages must be a list of codes, such as ['en', 'de']")
    return labels


def _read_language_files(
    paths: Mapping[str, str | Path], labels: list[str], options: TextOptions
) -> dict[str, list[str]]:
    missing = [label for label in labels if label not in paths]
    if missing:
        raise InputError(f"no file is given for {', '.join(missing)}")
    files = [_read_one_file(paths[label], replace(options, language=label)) for label in labels]
    return dict(zip(labels, line_up(files), strict=True))


def _select_languages(
    content: Content, labels: list[str], options: TextOptions
) -> dict[str, list[str]]:
    """Select several languages from one file or folder."""
    sides = []
    for label in labels:
        lines = select_texts(content, replace(options, language=label))
        sides.append(replace(lines, name=f"{content.name} ({label})"))
    if len(sides) > 1 and not isinstance(content, DataFolder) and sides[0].texts == sides[1].texts:
        raise InputError(
            f"{content.name}: does not hold {labels[0]} and {labels[1]} apart; give a file for each"
        )
    return dict(zip(labels, line_up(sides), strict=True))


@overload
def read_texts(
    source: Mapping[str, str | Path],
    *,
    languages: Sequence[str] | None = None,
    column: int | str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> dict[str, list[str]]: ...


@overload
def read_texts(
    source: str | Path,
    *,
    languages: Sequence[str],
    column: int | str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> dict[str, list[str]]: ...


@overload
def read_texts(
    source: str | Path,
    *,
    languages: None = None,
    column: int | str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> list[str] | dict[str, list[str]]: ...


@type_checked
def read_texts(
    source: str | Path | Mapping[str, str | Path],
    *,
    languages: Sequence[str] | None = None,
    column: int | str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> list[str] | dict[str, list[str]]:
    r"""Read texts for a language model to score, in one language or several.

    Args:
        source: One file, in any format that `read_parallel` reads; a dict of languages and their
            files; or a folder or an archive whose files name their languages, as FLORES's do.
        languages: The languages to take from a folder, or from a file that holds several.
            By default a folder gives all of its own.
        column: The column or field that holds the text, by name or zero-based number. By default
            it is the one named `text` or the like, or the only one.
        header: Whether a table's first row names its columns.
        encoding: The encoding of files that are not UTF-8 and do not name their own.

    Returns:
        For one file without `languages`, a list of texts. Otherwise a dict with a list for each
        language, all of one length. Texts are in Unicode's composed form (NFC), without outer
        white space.

    Example:
        >>> _ = Path("texts.tsv").write_text("en\tde\nGood day.\tGuten Tag.\n")
        >>> il.read_texts("texts.tsv", languages=["de", "en"])
        {'de': ['Guten Tag.'], 'en': ['Good day.']}
    """
    options = TextOptions(None, column, None if header is None else bool(header), encoding)
    if not isinstance(source, str | os.PathLike):
        labels = _check_languages(list(source) if languages is None else languages)
        return _read_language_files(source, labels, options)
    content = read_path(source, encoding)
    if languages is not None:
        return _select_languages(content, _check_languages(languages), options)
    if isinstance(content, DataFolder):
        return _read_whole_folder(content, options)
    texts = line_up([select_texts(content, options)])[0]
    return texts[: count_to_last_text(texts)]
