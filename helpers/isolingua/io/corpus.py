"""Read parallel text from files, lists or a frame."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from isolingua.arguments import as_strings, type_checked
from isolingua.errors import InputError, warn
from isolingua.io.content import Columns, PairOptions, SelectedPairs, TextLines, check_pair_options
from isolingua.io.folders import find_language_label
from isolingua.io.headers import find_frame_columns
from isolingua.io.pairs import pair_lines, select_pairs
from isolingua.io.readers import read_path
from isolingua.io.sentences import normalize_texts, select_texts
from isolingua.io.tables import require_sentences
from isolingua.text.corpus import Corpus
from isolingua.text.languages import language_of

_SIDE_NAMES = ("the source", "the target")


@type_checked
def read_parallel(
    source: str | Path | Iterable,
    target: str | Path | Iterable[str] | None = None,
    *,
    columns: Columns | None = None,
    header: bool | None = None,
    languages: Sequence[str] | None = None,
    encoding: str | Sequence[str | None] | None = None,
    keep_markup: bool | None = None,
) -> Corpus:
    r"""Read a parallel corpus from files, lists or a frame.

    Args:
        source: With `target`: a file with one sentence a line, or a list of sentences. Alone: a
            file of `source ||| target` lines; a TSV, CSV, XLSX, JSONL, Parquet, TMX, XLIFF or PO
            file; WMT's XML; a folder or an archive with a file a language; a frame; or a list of
            pairs. Files may be compressed.
        target: The other file or list.
        columns: For a table, the source and target columns, by name or zero-based number.
            Required when there are more than two and no header says which they are.
        header: Whether a table's first row names its columns. By default it does if `columns`
            are names, or if it holds language names or codes or words such as "source".
        languages: The source and target languages, as codes or names. They pick the sides of any
            file that names its languages.
        encoding: The encoding of a file that is not UTF-8 and does not name its own; or a pair,
            one for the source's file and one for the target's.
        keep_markup: Whether tags, placeholders and escapes stay in the text. By default they are
            taken out of files, and lists and frames are left as they are. Either way, the words
            between spaces keep their positions.

    Returns:
        The sentence pairs, in Unicode's composed form (NFC) and without outer white space. A pair
        with an empty side keeps its place.

    Example:
        >>> _ = Path("pairs.csv").write_text("German,English\nGuten Tag,Good day\n")
        >>> corpus = il.read_parallel("pairs.csv", languages=("en", "de"))
        >>> corpus.source, corpus.target
        (['Good day'], ['Guten Tag'])
    """
    options = check_pair_options(columns, header, languages, encoding)
    if target is not None:
        if options.languages and _is_path(source) and _is_path(target):
            _warn_if_swapped(str(source), str(target), options.languages)
        pairs = pair_lines(_read_side(source, options, 0), _read_side(target, options, 1))
    elif isinstance(source, str | os.PathLike):
        pairs = select_pairs(read_path(source, options.encodings[0]), options)
    else:
        pairs = _read_frame(source, options)
    if not any(all(pair) for pair in zip(pairs.source, pairs.target, strict=True)):
        name = source if _is_path(source) else _SIDE_NAMES[0]
        raise InputError(f"{name}: holds no pair with text on both sides")
    corpus = Corpus(
        pairs.source,
        pairs.target,
        skipped=pairs.skipped,
        languages=options.languages or pairs.languages,
        markup={"tags": pairs.tag_count} if pairs.tag_count else {},
    )
    if keep_markup is None:
        keep_markup = not (_is_path(source) or _is_path(target))
    return corpus if keep_markup else corpus.without_markup()


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_missing(value: object) -> bool:
    if isinstance(value, str):
        return False
    import pandas as pd  # slow to import, and plain text needs none of it

    return pd.isna(value) is True


def _check_sentences(values: Iterable, name: str) -> list[str]:
    """Return the values as normalized strings, with an empty one for each None or NaN."""
    sentences = ["" if _is_missing(value) else value for value in values]
    return normalize_texts(as_strings(name, sentences))


def _read_side(given: str | Path | Iterable, options: PairOptions, side: int) -> TextLines:
    """Read the source (0) or the target (1) from its own file or list."""
    if isinstance(given, str | os.PathLike):
        return select_texts(read_path(given, options.encodings[side]), options.for_side(side))
    name = _SIDE_NAMES[side]
    if isinstance(given, Mapping | set | frozenset) or getattr(given, "ndim", 1) != 1:
        raise InputError(f"{name} must be a list of sentences, not {type(given).__name__}")
    return TextLines(name, _check_sentences(given, name))


def _warn_if_swapped(source_path: str, target_path: str, languages: tuple[str, str]) -> None:
    labels = [find_language_label(Path(path).name) for path in (source_path, target_path)]
    named = [language_of(label or "") for label in labels]
    asked = [language_of(label) for label in languages]
    if all(named) and named == asked[::-1] and named != asked:
        warn(
            f"{source_path} is read as {languages[0]} and {target_path} as {languages[1]}, but "
            "their names say the opposite; swap the files or `languages`"
        )


def _read_frame(table: Iterable, options: PairOptions) -> SelectedPairs:
    """Read a frame, or anything that pandas makes one of, such as a list of pairs."""
    import pandas as pd

    try:
        frame = pd.DataFrame(table)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"the source must be a file, a frame or a list of pairs: {error}"
        ) from None
    names = [str(name) for name in frame.columns]
    sides = []
    for index in find_frame_columns(names, options, "the table"):
        side = _check_sentences(frame.iloc[:, index], f"column {index}")
        require_sentences(side, "the table", index)
        sides.append(side)
    return SelectedPairs(sides[0], sides[1])
