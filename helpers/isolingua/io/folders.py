"""A folder or an archive as a set of languages, with a file for each."""

import re
from collections.abc import Sequence

from isolingua.errors import InputError
from isolingua.io.files import File
from isolingua.text.languages import language_of, matching_label

_NOT_DATA = re.compile(
    r"[._].*|~\$.*|thumbs\.db|desktop\.ini|(?:readme|licen[cs]e|copying|metadata|info)\b.*|metadata_.*"
)
_SIDE_FILES = (".ids", ".scores", ".md", ".yaml", ".links")
_NOT_LABELS = ("tok", "new", "id")  # each is also the code of a language


def data_files(files: Sequence[File]) -> list[File]:
    """Without hidden files, read-me files, and the ids and scores that come with a corpus."""
    kept = [
        file
        for file in files
        if not _NOT_DATA.fullmatch(file.base_name.lower()) and file.suffix not in _SIDE_FILES
    ]
    without_xml = [file for file in kept if file.suffix != ".xml"]
    return without_xml if len(without_xml) > 1 else kept


def label_in_name(name: str) -> str | None:
    """The language in a name such as eng_Latn.devtest, TED.de-en.de or train_de.txt."""
    parts = name.split(".")[::-1]
    for part in parts:
        is_pair = len(part) == 5 and part[2] == "-" and part[3:].islower() and language_of(part[3:])
        if is_pair and part[:2] not in ("zh", "pt"):
            return None
        if language_of(part) and (part not in _NOT_LABELS or part == "id" and len(parts) < 4):
            return part
    ending = re.split(r"[-_ ]", parts[-1])[-1]
    return ending if ending not in _NOT_LABELS and language_of(ending) else None


def files_by_label(files: Sequence[File]) -> dict[str, list[File]]:
    """Files by the language in their names, or by their last suffix if there is none."""
    labelled: dict[str, list[File]] = {}
    for file in files:
        label = label_in_name(file.base_name) or file.base_name.rpartition(".")[2]
        labelled.setdefault(label, []).append(file)
    return labelled


def _paths(files: Sequence[File]) -> str:
    return ", ".join(file.inner_path for file in files[:12]) or "no file"


def file_in_language(labelled: dict[str, list[File]], language: str, name: str) -> File:
    label = matching_label(language, labelled, name)
    if label is None:
        raise InputError(
            f"{name}: has no file in {language}; its files are in "
            f"{', '.join(labelled) or 'no language'}; choose with the `languages` option"
        )
    files = labelled[label]
    if len(files) > 1:
        raise InputError(
            f"{name}: has several files in {language} ({_paths(files)}); give the files themselves"
        )
    return files[0]


def languages_of_files(labelled: dict[str, list[File]]) -> list[str]:
    return [label for label in labelled if language_of(label)]


def pair_of_files(
    files: Sequence[File], languages: tuple[str, str] | None, name: str
) -> tuple[File, File, tuple[str, str] | None]:
    """The source's file, the target's, and their languages. By default English is the source."""
    labelled = files_by_label(files)
    if languages is None:
        labels = languages_of_files(labelled)
        if not labels and "txt" not in labelled:
            labels = sorted(labelled)
        if len(labels) != 2:
            raise InputError(
                f"{name}: holds {_paths(files)}; name two languages that the files' names give "
                "with the `languages` option, or give the files themselves"
            )
        labels.sort(key=lambda label: (language_of(label) != "en", label))
        languages = labels[0], labels[1]
    source = file_in_language(labelled, languages[0], name)
    target = file_in_language(labelled, languages[1], name)
    if source is target:
        raise InputError(f"{name}: {source.inner_path} is its only file in either language")
    source_code = language_of(languages[0])
    target_code = language_of(languages[1])
    return source, target, (source_code, target_code) if source_code and target_code else None
