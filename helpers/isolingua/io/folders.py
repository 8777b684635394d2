"""Find each language's file in a folder or an archive, by the files' names."""

import re
from collections.abc import Sequence

from isolingua.errors import InputError, warn
from isolingua.io.content import DataFolder
from isolingua.io.file_names import label_file_names
from isolingua.io.files import InputFile
from isolingua.text.languages import language_of, language_tag, matching_label

_NON_DATA_NAME = re.compile(
    r"[._].*|~\$.*|thumbs\.db|desktop\.ini|(?:readme|licen[cs]e|copying|metadata|info)\b.*|metadata_.*"
    r"|skeleton\.xml"  # beside the XLIFF file in memoQ's .mqxlz
)
_NON_DATA_SUFFIXES = (".ids", ".scores", ".md", ".yaml", ".links")
# What sets a further reference's name apart, as in news-ref-2.spa.txt or news.refB.de.
_REFERENCE_NUMBER = re.compile(r"(?:(?<=ref)|(?<=reference))[-_.]?[0-9A-D](?![^\W_])")
_MAX_LISTED_FILES = 12  # in an error message


def select_data_files(files: Sequence[InputFile]) -> list[InputFile]:
    """Drop hidden files, read-me files, and the ids and scores that come with a corpus."""
    kept = [
        file
        for file in files
        if not _NON_DATA_NAME.fullmatch(file.base_name.lower())
        and file.suffix not in _NON_DATA_SUFFIXES
    ]
    # OPUS puts an XML file of alignments beside the two texts.
    without_xml = [file for file in kept if file.suffix != ".xml"]
    return without_xml if len(without_xml) > 1 else kept


def _label_files(folder: DataFolder) -> list[tuple[InputFile, str | None]]:
    labels = label_file_names([file.base_name for file in folder.files])
    return list(zip(folder.files, labels, strict=True))


def _group_by_label(folder: DataFolder) -> dict[str, list[InputFile]]:
    """Group files by the language in their names, or by their last suffix if there is none."""
    groups: dict[str, list[InputFile]] = {}
    for file, label in _label_files(folder):
        groups.setdefault(label or file.base_name.rpartition(".")[2], []).append(file)
    return groups


def _list_paths(files: Sequence[InputFile]) -> str:
    return ", ".join(file.inner_path for file in files[:_MAX_LISTED_FILES]) or "no file"


def _list_labels(folder: DataFolder) -> list[str]:
    """List the labels in the files' names. Refuse a folder that only leads to others."""
    labels = [label for _, label in _label_files(folder)]
    if folder.subfolders and not any(labels):
        raise InputError(
            f"{folder.name}: holds no file with a language in its name, but the folders "
            f"{', '.join(folder.subfolders[:_MAX_LISTED_FILES])}; give one of them, or its files"
        )
    return list(dict.fromkeys(filter(None, labels)))


def _only_file(folder: DataFolder, files: list[InputFile], language: str) -> InputFile:
    """Return a language's only file, or the first of its references."""
    if len({_REFERENCE_NUMBER.sub("", file.inner_path) for file in files}) > 1:
        raise InputError(
            f"{folder.name}: has several files in {language} ({_list_paths(files)}); give the "
            "files themselves"
        )
    return min(files, key=lambda file: (len(file.inner_path), file.inner_path))


def list_language_files(folder: DataFolder) -> dict[str, InputFile]:
    """Return each file by its short code; or by its whole label, where two files share a code."""
    labels = _list_labels(folder)
    if not labels:
        raise InputError(
            f"{folder.name}: holds no file with a language in its name, as eng_Latn.dev has"
        )
    unlabelled = [file for file, label in _label_files(folder) if label is None]
    if unlabelled:
        warn(f"{folder.name}: left out {_list_paths(unlabelled)}, with no language in the name")
    groups = _group_by_label(folder)
    codes = [language_of(label) or label for label in labels]
    return {
        code if codes.count(code) == 1 else label: _only_file(folder, groups[label], label)
        for code, label in zip(codes, labels, strict=True)
    }


def find_language_file(folder: DataFolder, language: str) -> InputFile:
    """Return the file in a language."""
    groups = _group_by_label(folder)
    label = matching_label(language, groups, folder.name)
    if label is None:
        raise InputError(
            f"{folder.name}: has no file in {language}; its files are in "
            f"{', '.join(_list_labels(folder)) or 'no language'}; choose with the `languages` "
            "option, or give the files themselves"
        )
    return _only_file(folder, groups[label], language)


def _default_labels(folder: DataFolder) -> tuple[str, str]:
    """Return the folder's only two labels, with English first."""
    labels = _list_labels(folder)
    groups = _group_by_label(folder)
    if not any(map(language_of, labels)) and "txt" not in groups:  # such as .src and .tgt
        labels = list(groups)
    if len(labels) != 2:
        raise InputError(
            f"{folder.name}: holds {_list_paths(folder.files)}; name two languages that the files' "
            "names give with the `languages` option, or give the files themselves"
        )
    source, target = sorted(labels, key=lambda label: (language_of(label) != "en", label))
    return source, target


def find_file_pair(
    folder: DataFolder, languages: tuple[str, str] | None
) -> tuple[InputFile, InputFile, tuple[str, str] | None]:
    """Return the source's file, the target's, and their languages' tags if the names give them."""
    labels = languages or _default_labels(folder)
    source = find_language_file(folder, labels[0])
    target = find_language_file(folder, labels[1])
    if source is target:
        raise InputError(f"{folder.name}: {source.inner_path} is its only file in either language")
    are_languages = any(map(language_of, labels)) and set(labels) <= set(_list_labels(folder))
    tags = (language_tag(labels[0]), language_tag(labels[1])) if are_languages else None
    return source, target, tags
