"""Read parallel text from files, lists or a frame."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from isolingua.arguments import as_strings, type_checked
from isolingua.errors import InputError
from isolingua.io.column_names import column_tags, parse_names
from isolingua.io.content import Columns, PairOptions, SelectedPairs, TextLines, check_pair_options
from isolingua.io.file_names import languages_of_files
from isolingua.io.headers import find_frame_columns
from isolingua.io.pairs import pair_lines, select_pairs
from isolingua.io.readers import read_path
from isolingua.io.sentences import count_to_last_text, normalize_texts, select_texts
from isolingua.io.tables import require_sentences
from isolingua.text.corpus import Corpus
from isolingua.text.markup import GAP
from isolingua.text.words import TokenizedSentence

_SIDE_NAMES = ("the source", "the target")


@type_checked
def read_parallel(
    source: str | Path | Iterable,
    target: str | Path | Iterable | None = None,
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
        target: The other file or list. In any list, a sentence may be a list of tokens. Links,
            lexicons and anchors then count those very tokens, whatever their `tokenizer`.
        columns: For a table, the source and target columns, by name or zero-based number.
            Required when there are more than two and no header says which they are.
        header: Whether a table's first row names its columns. By default it does if `columns`
            are names, or if it holds language names or codes or words such as "source".
        languages: The source and target languages, as codes or names. They pick the sides of any
            file that names its languages. By default they are the file's own, or those in the
            names of two files, such as talks.en and talks.pt-BR.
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
        >>> corpus = il.read_parallel([["New York", "'s"]], [["de", "Nueva York"]])
        >>> il.split_words(corpus.source[0])
        ['New York', "'s"]
    """
    options = check_pair_options(columns, header, languages, encoding)
    known_languages = options.languages
    if target is not None:
        if _is_path(source) and _is_path(target):
            known_languages = languages_of_files(str(source), str(target), options.languages)
        pairs = pair_lines(_read_side(source, options, 0), _read_side(target, options, 1))
    elif isinstance(source, str | os.PathLike):
        pairs = select_pairs(read_path(source, options.encodings[0]), options)
    else:
        pairs = _read_frame(source, options)
    if not any(all(pair) for pair in zip(pairs.source, pairs.target, strict=True)):
        name = source if _is_path(source) else _SIDE_NAMES[0]
        raise InputError(f"{name}: holds no pair with text on both sides")
    is_one_file = target is None and _is_path(source)  # whose blank rows at the end are no pairs
    count = count_to_last_text(pairs.source, pairs.target) if is_one_file else None
    corpus = Corpus(
        pairs.source[:count],
        pairs.target[:count],
        skipped=pairs.skipped,
        languages=known_languages or pairs.languages,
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


def _join_tokens(tokens: Iterable, name: str) -> TokenizedSentence:
    """Make a sentence of tokens in NFC. A blank one is no word, but keeps its position."""
    composed = [unicodedata.normalize("NFC", token) for token in as_strings(name, tokens)]
    return TokenizedSentence([token if token.strip() else GAP for token in composed])


def _check_sentences(values: Iterable, name: str) -> list[str]:
    """Return the values as normalized strings, with an empty one for each None or NaN."""
    sentences: list[str] = []
    for index, value in enumerate(values):
        if isinstance(value, list | tuple | np.ndarray):
            sentences.append(_join_tokens(value, f"{name}[{index}]"))
        else:
            sentences.append("" if _is_missing(value) else value)
    normalized = normalize_texts(as_strings(name, sentences))
    return [
        sentence if isinstance(sentence, TokenizedSentence) else text
        for sentence, text in zip(sentences, normalized, strict=True)
    ]


def _read_side(given: str | Path | Iterable, options: PairOptions, side: int) -> TextLines:
    """Read the source (0) or the target (1) from its own file or list."""
    if isinstance(given, str | os.PathLike):
        return select_texts(read_path(given, options.encodings[side]), options.for_side(side))
    name = _SIDE_NAMES[side]
    if isinstance(given, Mapping | set | frozenset) or getattr(given, "ndim", 1) != 1:
        raise InputError(f"{name} must be a list of sentences, not {type(given).__name__}")
    return TextLines(name, _check_sentences(given, name))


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
    indices = find_frame_columns(names, options, "the table")
    sides = []
    for index in indices:
        side = _check_sentences(frame.iloc[:, index], f"column {index}")
        require_sentences(side, "the table", index)
        sides.append(side)
    return SelectedPairs(sides[0], sides[1], languages=column_tags(parse_names(names), indices))
