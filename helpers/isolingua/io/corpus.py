"""Parallel text, from any of the forms in which it is passed around."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from isolingua.arguments import type_checked
from isolingua.errors import InputError, warn
from isolingua.io.content import Columns, Lines, Options, Pairs, checked_options
from isolingua.io.folders import label_in_name
from isolingua.io.headings import (
    columns_by_role,
    columns_in_languages,
    in_asked_order,
    parse_headings,
)
from isolingua.io.opus import opus_pairs
from isolingua.io.pairs import paired, sentence_pairs, wanted_side
from isolingua.io.readers import read_path
from isolingua.io.sentences import composed, texts_in
from isolingua.io.tables import column_indices, listed, require_sentences
from isolingua.text.corpus import Corpus
from isolingua.text.languages import language_of

_SIDES = ("the source", "the target")


@type_checked
def read_parallel(
    source: str | Path | Iterable,
    target: str | Path | Iterable[str] | None = None,
    *,
    columns: Columns | None = None,
    header: bool | None = None,
    languages: Sequence[str] | None = None,
    encoding: str | None = None,
    keep_markup: bool | None = None,
) -> Corpus:
    """Read sentence pairs. Text is put in NFC and stripped of outer white space.

    Args:
        source: With `target`: a file with one sentence a line, or a list of sentences. Alone: a
            file of `source ||| target` lines; a TSV, CSV, XLSX, JSONL, Parquet, TMX, XLIFF or PO
            file; WMT's XML; a folder or an archive with a file a language; a frame; or a list of
            pairs. Files may be packed.
        target: The other file or list.
        columns: For a table, the source and target columns, by name or zero-based number.
            Required when there are more than two and no header says which they are.
        header: Whether a table's first row names its columns. By default it does if `columns`
            are names, or if it holds language names or codes or words such as "source".
        languages: The source and target languages, as codes or names. They pick the sides of any
            file that names its languages.
        encoding: The encoding of a file that is not UTF-8 and does not name its own.
        keep_markup: Whether tags, placeholders and escapes stay in the text. By default they are
            taken out of files, and lists and frames are left as they are. Either way, the words
            between spaces keep their positions.
    """
    options = checked_options(columns, header, languages, encoding)
    if target is not None:
        pairs = _from_two(source, target, options)
    elif isinstance(source, str | os.PathLike):
        name, suffix, content = read_path(source, encoding)
        pairs = sentence_pairs(name, suffix, content, options)
    else:
        pairs = _from_frame(source, options)
    if not any(map(all, zip(pairs.source, pairs.target, strict=True))):
        raise InputError(f"{_name(source, 0)}: holds no pair with text on both sides")
    corpus = Corpus(
        pairs.source,
        pairs.target,
        skipped=pairs.skipped,
        languages=options.languages or pairs.languages,
        markup={"tags": pairs.tags} if pairs.tags else {},
    )
    if keep_markup is None:
        keep_markup = not (_is_path(source) or _is_path(target))
    return corpus if keep_markup else corpus.without_markup()


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _name(given: object, side: int) -> str:
    return str(given) if _is_path(given) else _SIDES[side]


def _strings(sentences: Iterable, name: str) -> list[str]:
    """The sentences in NFC, with an empty one for each that is missing."""
    strings = []
    for number, sentence in enumerate(sentences):
        if not isinstance(sentence, str):
            import pandas as pd

            if pd.isna(sentence) is not True:
                raise InputError(f"{name}: item {number} is {reprlib.repr(sentence)}, not a string")
            sentence = ""
        strings.append(sentence)
    return composed(strings)


def _side(given: str | Path | Iterable, options: Options, side: int) -> Lines:
    if isinstance(given, str | os.PathLike):
        name, suffix, content = read_path(given, options.encoding)
        return texts_in(name, suffix, content, wanted_side(options, side))
    if isinstance(given, Mapping | set | frozenset) or getattr(given, "ndim", 1) != 1:
        raise InputError(f"{_SIDES[side]} must be a list of sentences, not {type(given).__name__}")
    return Lines(_strings(given, _SIDES[side]))


def _warn_if_swapped(names: Sequence[str], languages: tuple[str, str]) -> None:
    in_names = [language_of(label_in_name(Path(name).name) or "") for name in names]
    asked = [language_of(label) for label in languages]
    if all(in_names) and in_names == asked[::-1] and in_names != asked:
        warn(
            f"{names[0]} is read as {languages[0]} and {names[1]} as {languages[1]}, but their "
            "names say the opposite; swap the files or `languages`"
        )


def _from_two(
    source: str | Path | Iterable, target: str | Path | Iterable, options: Options
) -> Pairs:
    names = [_name(source, 0), _name(target, 1)]
    if options.languages is not None and _is_path(source) and _is_path(target):
        _warn_if_swapped(names, options.languages)
    return paired(_side(source, options, 0), _side(target, options, 1), names[0], names[1])


def _frame_columns(names: list[str], options: Options) -> Sequence[int]:
    if options.columns is not None:
        return column_indices(names, options.columns, "the table")
    indices = None
    if options.languages is not None:
        indices = columns_in_languages(parse_headings(names), options.languages, "the table")
    if indices is not None:
        return indices
    if len(names) != 2:
        raise InputError(
            f"the table has {len(names)} columns ({listed(names)}); give pairs, or choose two "
            "with `columns`"
        )
    headings = parse_headings(names)
    indices = columns_by_role(headings) or (0, 1)
    if options.languages is None:
        return indices
    return in_asked_order(indices, headings, options.languages, "the table")


def _from_frame(table: Iterable, options: Options) -> Pairs:
    import pandas as pd

    try:
        frame = pd.DataFrame(table)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"the source must be a file, a frame or a list of pairs: {error}"
        ) from None
    sides = []
    for index in _frame_columns([str(name) for name in frame.columns], options):
        side = _strings(frame.iloc[:, index], f"column {index}")
        require_sentences(side, "the table", index)
        sides.append(side)
    return Pairs(sides[0], sides[1])


def read_opus_zip(
    path: str | Path, languages: Sequence[str] | None, encoding: str | None = None
) -> tuple[list[str], list[str]]:
    """The two files `NAME.xx-yy.xx` and `NAME.xx-yy.yy` of an archive, never extracted to disk."""
    pairs = list(opus_pairs(path, languages, encoding))
    return [source for source, _ in pairs], [target for _, target in pairs]
