"""Find each language's file in a folder or an archive, by the files' names."""

import re
from collections.abc import Sequence

from isolingua.errors import InputError
from isolingua.io.content import DataFolder
from isolingua.io.files import InputFile
from isolingua.text.languages import language_of, matching_label

_NON_DATA_NAME = re.compile(
    r"[._].*|~\$.*|thumbs\.db|desktop\.ini|(?:readme|licen[cs]e|copying|metadata|info)\b.*|metadata_.*"
)
_NON_DATA_SUFFIXES = (".ids", ".scores", ".md", ".yaml", ".links")
# Common parts of file names that are also the codes of languages.
_FALSE_LABELS = ("tok", "new", "id")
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


def _is_language_pair(part: str) -> bool:
    """Tell a direction such as de-en from a regional code such as pt-br or de-DE."""
    if len(part) != 5 or part[2] != "-" or part[:2] in ("zh", "pt"):
        return False
    return part[3:].islower() and bool(language_of(part[3:]))


def find_language_label(file_name: str) -> str | None:
    """Return the language's label in a name such as eng_Latn.dev, TED.de-en.de or train_de.txt."""
    parts = file_name.split(".")
    for part in reversed(parts):
        if _is_language_pair(part):
            return None
        is_indonesian = part == "id" and len(parts) < 4  # as in TED.en-id.id, not TED.de-en.de.id
        if language_of(part) and (part not in _FALSE_LABELS or is_indonesian):
            return part
    ending = re.split(r"[-_ ]", parts[0])[-1]
    return ending if ending not in _FALSE_LABELS and language_of(ending) else None


def _group_by_label(folder: DataFolder) -> dict[str, list[InputFile]]:
    """Group files by the language in their names, or by their last suffix if there is none."""
    groups: dict[str, list[InputFile]] = {}
    for file in folder.files:
        label = find_language_label(file.base_name) or file.base_name.rpartition(".")[2]
        groups.setdefault(label, []).append(file)
    return groups


def _list_paths(files: Sequence[InputFile]) -> str:
    return ", ".join(file.inner_path for file in files[:_MAX_LISTED_FILES]) or "no file"


def list_language_labels(folder: DataFolder) -> list[str]:
    """List the labels of languages that the files' names hold."""
    return [label for label in _group_by_label(folder) if language_of(label)]


def find_language_file(folder: DataFolder, language: str) -> InputFile:
    """Return the only file in a language."""
    groups = _group_by_label(folder)
    label = matching_label(language, groups, folder.name)
    if label is None:
        raise InputError(
            f"{folder.name}: has no file in {language}; its files are in "
            f"{', '.join(groups) or 'no language'}; choose with the `languages` option"
        )
    files = groups[label]
    if len(files) > 1:
        raise InputError(
            f"{folder.name}: has several files in {language} ({_list_paths(files)}); give the "
            "files themselves"
        )
    return files[0]


def _default_labels(folder: DataFolder) -> tuple[str, str]:
    """Return the folder's only two labels, with English first."""
    labels = list_language_labels(folder)
    groups = _group_by_label(folder)
    if not labels and "txt" not in groups:  # suffixes such as .src and .tgt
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
    """Return the source's file, the target's, and their languages' codes if both are known."""
    source_label, target_label = languages or _default_labels(folder)
    source = find_language_file(folder, source_label)
    target = find_language_file(folder, target_label)
    if source is target:
        raise InputError(f"{folder.name}: {source.inner_path} is its only file in either language")
    source_code = language_of(source_label)
    target_code = language_of(target_label)
    codes = (source_code, target_code) if source_code and target_code else None
    return source, target, codes
