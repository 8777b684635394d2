"""Read the two sides of a text that is not aligned yet: lists, files or folders of running text."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from isolingua.arguments import as_strings
from isolingua.errors import InputError, warn
from isolingua.io.content import check_pair_options
from isolingua.io.decoding import read_file_lines
from isolingua.io.file_names import file_language, find_language_label, languages_of_files
from isolingua.io.files import InputFile, is_folder, list_folder, locate_file
from isolingua.io.folders import select_data_files
from isolingua.io.readers import find_plain_file
from isolingua.text.documents import Sentences, has_a_sentence_a_line, to_sentences, unwrap
from isolingua.text.links import Languages
from isolingua.text.mojibake import refuse_mojibake

Side = str | Path | Iterable[str]
SIDE_NAMES = ("source", "target")


def _list_files(path: str | Path) -> list[InputFile]:
    """List a folder's files by name, or the one file."""
    if not is_folder(path):
        return [locate_file(path)]
    files, folders = list_folder(path)
    if folders:
        warn(f"{path}: its folders are not read, such as {folders[0]}")
    return select_data_files(files)


def _without_language(name: str) -> str:
    """Return a file's name in lower case, without its language: the same for two translations."""
    label = find_language_label(name)
    before, _, after = name.rpartition(label) if label else (name, "", "")
    return (before + after).lower()


def _pair_by_name(source: list[InputFile], target: list[InputFile]) -> list[list[InputFile | None]]:
    """Put two folders' files in one order, with None where a side lacks one."""
    for key in (str.lower, _without_language):
        named = [{key(file.base_name): file for file in files} for files in (source, target)]
        is_distinct = len(named[0]) == len(source) and len(named[1]) == len(target)
        if is_distinct and named[0].keys() & named[1].keys():
            break
    else:
        raise InputError(
            "the two folders' files cannot be paired by their names; give each file and its "
            "translation the same name, or names such as a.en.txt and a.fr.txt"
        )
    alone = sorted(named[0].keys() ^ named[1].keys())
    if alone:
        first = (named[0] | named[1])[alone[0]].name
        warn(f"{len(alone):,} files have no partner in the other folder, such as {first}")
    names = sorted(named[0] | named[1])
    return [[files.get(name) for name in names] for files in named]


def _read_lines(file: InputFile | None, encoding: str | None) -> list[str]:
    if file is None:
        return []
    return list(read_file_lines(find_plain_file(file, encoding, "running text"), encoding))


def _languages_of_folders(files: Sequence[Sequence[InputFile]]) -> Languages | None:
    """Return the two languages, if all the files of each folder name one, and they differ."""
    source, target = ({file_language(file.base_name) for file in side} for side in files)
    if len(source) != 1 or len(target) != 1 or source == target or None in source | target:
        return None
    return source.pop(), target.pop()


def read_documents(
    source: Side,
    target: Side,
    languages: Sequence[str] | None,
    encoding: str | Sequence[str | None] | None,
    split: bool | None,
) -> tuple[list[Sentences], Languages | None]:
    """Return each side's sentences, and the two languages if they are given or named."""
    options = check_pair_options(None, None, languages, encoding)
    given = (source, target)
    paths = {n: side for n, side in enumerate(given) if isinstance(side, str | os.PathLike)}
    files = {n: _list_files(path) for n, path in paths.items()}
    tags: Languages | None = options.languages
    if len(paths) == 2:
        tags = languages_of_files(paths[0], paths[1], options.languages)
        tags = tags or _languages_of_folders([files[0], files[1]])
    codes = tags or (None, None)

    are_folders = len(paths) == 2 and all(map(is_folder, paths.values()))
    paired = dict(enumerate(_pair_by_name(files[0], files[1]))) if are_folders else files
    documents = {}
    for n, side_files in paired.items():
        lines = [_read_lines(file, options.encodings[n]) for file in side_files]
        documents[n] = [unwrap(text, keep_lines=split is False) for text in lines]
    if split is None:
        split = not all(has_a_sentence_a_line(documents[n], codes[n]) for n in documents)

    texts = []
    for n, name in enumerate(SIDE_NAMES):
        if n in documents:
            text = to_sentences(documents[n], codes[n], split)
        else:
            text = Sentences(as_strings(name, given[n]), [], [])  # type: ignore[arg-type]
            text.ends_paragraph.extend([False] * len(text.sentences))
        if not are_folders:
            text = text._replace(documents=[0] * len(text.sentences))
        if not any(map(str.strip, text.sentences)):
            raise InputError(f"{paths.get(n, f'the {name}')}: holds no text")
        refuse_mojibake(text.sentences, name)
        texts.append(text)
    return texts, tags
