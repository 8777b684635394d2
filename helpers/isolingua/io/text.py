"""Text to score, in one language or several, and the lines of a plain file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import overload

from isolingua.arguments import require_type, type_checked
from isolingua.errors import InputError
from isolingua.io.content import Folder, Lines
from isolingua.io.decoding import decode_lines, file_lines
from isolingua.io.files import file_at, open_bytes, unpacked
from isolingua.io.folders import files_by_label, languages_of_files
from isolingua.io.forms import binary_form
from isolingua.io.numbering import require_same_ids
from isolingua.io.readers import read_path
from isolingua.io.sentences import Wanted, of_equal_length, texts_in, without_surplus
from isolingua.text.languages import language_of

__all__ = [
    "decode_lines",
    "open_bytes",
    "read_aligned",
    "read_lines",
    "read_texts",
    "unpacked",
    "without_surplus",
]


def read_lines(path: str | Path, encoding: str | None = None) -> list[str]:
    """The lines of a text file, in NFC and otherwise as they stand."""
    file = file_at(path)
    form = binary_form(file, file.start())
    if form is not None:
        raise InputError(f"{path}: is {form.upper()}, not text; save it as UTF-8 text")
    return list(file_lines(file, encoding))


def _path_texts(path: str | Path, wanted: Wanted) -> Lines:
    require_type("each file", path, str | Path)
    name, suffix, content = read_path(path, wanted.encoding)
    return texts_in(name, suffix, content, wanted)


def _aligned(found: Sequence[Lines], names: Sequence[str]) -> list[list[str]]:
    for lines, name in zip(found[1:], names[1:], strict=True):
        require_same_ids(found[0], lines, names[0], name)
    return of_equal_length([lines.texts for lines in found], names)


@type_checked
def read_aligned(paths: Sequence[str | Path], encoding: str | None = None) -> list[list[str]]:
    """The texts of files that must hold equally many."""
    if isinstance(paths, str):
        raise InputError("read_aligned(): `paths` must be a list of files; see read_texts()")
    found = [_path_texts(path, Wanted(encoding=encoding)) for path in paths]
    return _aligned(found, [str(path) for path in paths])


def _folder_languages(folder: Folder, name: str) -> list[str]:
    """Each file's short code; or its whole label, where two files share a code."""
    labels = languages_of_files(files_by_label(folder.files))
    if not labels:
        raise InputError(f"{name}: holds no file with a language in its name, as eng_Latn.dev has")
    codes = [language_of(label) or label for label in labels]
    return [
        code if codes.count(code) == 1 else label for code, label in zip(codes, labels, strict=True)
    ]


def _checked_labels(languages: Sequence[str]) -> list[str]:
    is_list = not isinstance(languages, str) and len(languages) > 0
    if not is_list or not all(isinstance(label, str) for label in languages):
        raise InputError("languages must be a list of codes, such as ['en', 'de']")
    return list(languages)


def _from_files(
    files: Mapping[str, str | Path], languages: Sequence[str] | None, wanted: Wanted
) -> dict[str, list[str]]:
    labels = _checked_labels(list(files) if languages is None else languages)
    missing = [label for label in labels if label not in files]
    if missing:
        raise InputError(f"no file is given for {', '.join(missing)}")
    found = [_path_texts(files[label], replace(wanted, language=label)) for label in labels]
    texts = _aligned(found, [str(files[label]) for label in labels])
    return dict(zip(labels, texts, strict=True))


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
    """Read texts to score. They are put in NFC and stripped of outer white space.

    Args:
        source: One file, in any form that `read_parallel` reads; a dict of languages and their
            files; or a folder or an archive whose files name their languages, as FLORES's do.
        languages: The languages to take from a folder, or from a file that holds several.
            By default a folder gives all of its own.
        column: The column or field that holds the text, by name or zero-based number. By default
            it is the one named `text` or the like, or the only one.
        header: Whether a table's first row names its columns.
        encoding: The encoding of a file that is not UTF-8 and does not name its own.

    Returns:
        For one file without `languages`, a list of texts. Otherwise a dict with a list for each
        language, all of one length.
    """
    wanted = Wanted(None, column, None if header is None else bool(header), encoding)
    if not isinstance(source, str | os.PathLike):
        return _from_files(source, languages, wanted)
    name, suffix, content = read_path(source, encoding)
    if languages is None and isinstance(content, Folder):
        languages = _folder_languages(content, name)
    if languages is None:
        return _aligned([texts_in(name, suffix, content, wanted)], [name])[0]
    labels = _checked_labels(languages)
    found = [texts_in(name, suffix, content, replace(wanted, language=label)) for label in labels]
    if len(found) > 1 and not isinstance(content, Folder) and found[0].texts == found[1].texts:
        raise InputError(
            f"{name}: does not hold {labels[0]} and {labels[1]} apart; give a file for each"
        )
    texts = _aligned(found, [f"{name} ({label})" for label in labels])
    return dict(zip(labels, texts, strict=True))
