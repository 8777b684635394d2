"""Select a source and a target from content of any kind."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial, reduce

from isolingua.errors import InputError
from isolingua.io.column_names import column_tags, find_code_columns
from isolingua.io.content import (
    Content,
    DataFolder,
    FieldTable,
    PairOptions,
    SelectedPairs,
    TextLines,
    TranslationMemory,
)
from isolingua.io.folders import find_file_pair
from isolingua.io.formats.delimited import split_bars, split_table
from isolingua.io.headers import TableLayout, find_pair_layout
from isolingua.io.line_ids import split_ids
from isolingua.io.memories import select_memory_pairs
from isolingua.io.readers import read_file
from isolingua.io.sentences import line_up, normalize_texts, select_texts
from isolingua.io.sheets import find_layouts
from isolingua.io.tables import column_values, require_sentences
from isolingua.io.unfinished import UNFINISHED, is_unfinished_row
from isolingua.text.languages import labels_conflict

_SAMPLE_LINES = 1000  # from which tabs or ||| are chosen as the separator
# What programs write in place of a message: menu.file.open, OPEN_FILE, open_file or openFile.
_MESSAGE_KEY = re.compile(
    r"[A-Za-z][\w-]*(?:[.:/][\w-]{2,})+|[A-Z0-9]+(?:_[A-Z0-9]+)+|[a-z]+(?:_[a-z0-9]+)+"
    r"|[a-z]+(?:[A-Z][a-z]+)+",
    re.ASCII,
)


def pair_lines(source: TextLines, target: TextLines) -> SelectedPairs:
    """Pair two files line by line."""
    source_texts, target_texts = line_up([source, target])
    return SelectedPairs(source_texts, target_texts, range(1, len(source_texts) + 1))


def _select_from_folder(folder: DataFolder, options: PairOptions) -> SelectedPairs:
    source_file, target_file, languages = find_file_pair(folder, options.languages)
    source = select_texts(read_file(source_file, options.encodings[0]), options.for_side(0))
    target = select_texts(read_file(target_file, options.encodings[1]), options.for_side(1))
    return replace(pair_lines(source, target), languages=languages)


def _select_by_row_languages(
    pairs: SelectedPairs, labels: list[list[str]], name: str, languages: tuple[str, str] | None
) -> SelectedPairs:
    """Turn and filter the pairs by each row's own source and target labels."""
    units = []
    rows = zip(pairs.source, pairs.target, labels[0], labels[1], strict=True)
    for source, target, source_label, target_label in rows:
        unit = [(source_label.strip(), source), (target_label.strip(), target)]
        units.append([(label, text) for label, text in unit if label])
    selected = select_memory_pairs(TranslationMemory(name, units, skipped=pairs.skipped), languages)
    line_numbers = [pairs.numbers[position - 1] for position in selected.numbers]
    return replace(selected, numbers=line_numbers)


def _refuse_lexicon(layout: TableLayout) -> None:
    if {"word", "translation", "rank", "confidence", "links"} <= set(layout.header):
        raise InputError(
            f"{layout.where}: is an exported lexicon, not parallel text; read it with "
            "load_lexicon(), or choose two columns with the `columns` option"
        )


def _select_from_sheet(
    layout: TableLayout, name: str, options: PairOptions, is_word_list: bool
) -> SelectedPairs:
    """Select two columns, with the languages that the table names. A blank row is an empty pair."""
    if not is_word_list and options.columns is None:
        _refuse_lexicon(layout)
    body = [row for row in layout.body if not is_unfinished_row(layout.header, row[1])]
    skipped = {UNFINISHED: len(layout.body) - len(body)} if len(body) < len(layout.body) else {}
    sides = [column_values(body, index) for index in layout.indices]
    if not is_word_list or options.columns is None:
        for index, side in zip(layout.indices, sides, strict=True):
            require_sentences(side, layout.where, index)
    pairs = SelectedPairs(sides[0], sides[1], [number for number, _ in body], skipped=skipped)
    if layout.names is None:
        return pairs
    code_columns = find_code_columns(layout.names)
    if code_columns is not None and options.columns is None:
        row_labels = [column_values(body, index) for index in code_columns]
        return _select_by_row_languages(pairs, row_labels, name, options.languages)
    return replace(pairs, languages=column_tags(layout.names, layout.indices))


def _append_sheet(pairs: SelectedPairs, more: SelectedPairs, name: str) -> SelectedPairs:
    """Append another sheet's pairs, turned round if its languages come in the other order."""
    sides = [more.source, more.target]
    tags = more.languages or ()
    if any(map(labels_conflict, pairs.languages or (), tags)):
        sides.reverse()
        if any(map(labels_conflict, pairs.languages or (), tags[::-1])):
            raise InputError(
                f"{name}: has sheets in {pairs.languages} and in {tags}; choose with the "
                "`languages` option"
            )
    return SelectedPairs(
        pairs.source + sides[0],
        pairs.target + sides[1],
        [*pairs.numbers, *more.numbers],
        pairs.languages or more.languages,
        dict(Counter(pairs.skipped) + Counter(more.skipped)),
    )


def _select_from_table(
    table: FieldTable, options: PairOptions, is_word_list: bool
) -> SelectedPairs:
    find_layout = partial(find_pair_layout, options=options, is_word_list=is_word_list)
    layouts = find_layouts(table, find_layout, options.languages or ())
    sheets = [_select_from_sheet(layout, table.name, options, is_word_list) for layout in layouts]
    return reduce(partial(_append_sheet, name=table.name), sheets)


def _split_at_bars(lines: TextLines) -> SelectedPairs:
    """Read lines of `source ||| target`."""
    source = []
    target = []
    for number, line in enumerate(lines.texts, start=1):
        source_text, bars, target_text = line.partition("|||")
        if "|||" in target_text:
            raise InputError(
                f"{lines.name}, line {number}: has more than one |||; if every line has, choose "
                "two parts with the `columns` option"
            )
        if not bars and line.strip():
            raise InputError(
                f"{lines.name}, line {number}: has no ||| or tab between two sentences; give the "
                "other language as a second file, or name a comma-separated file .csv"
            )
        source.append(source_text.strip())
        target.append(target_text.strip())
    source = split_ids(TextLines(lines.name, source)).texts
    return SelectedPairs(source, target, range(1, len(source) + 1))


def require_two_languages(lines: TextLines) -> None:
    """Refuse lines that cannot hold both sides."""
    if lines.ids is not None:
        raise InputError(f"{lines.name}: is SGML in one language; give the other as a second file")
    if not any(map(str.strip, lines.texts)):
        raise InputError(f"{lines.name}: is empty")


def _select_from_lines(lines: TextLines, options: PairOptions) -> SelectedPairs:
    require_two_languages(lines)
    sample = lines.texts[:_SAMPLE_LINES]
    bar_count = sum("|||" in line for line in sample)
    tab_count = sum("\t" in line for line in sample)
    is_tsv = tab_count > bar_count or (lines.suffix == ".tsv" and (tab_count > 0 or bar_count == 0))
    if is_tsv or lines.suffix == ".csv":
        return select_pairs(split_table(lines), options)
    if options.columns is not None or options.header:
        return select_pairs(split_bars(lines), options)
    return _split_at_bars(lines)


def _refuse_message_keys(pairs: SelectedPairs, name: str) -> None:
    """Refuse a catalogue in which most messages have a key in place of their source text."""
    sample = list(zip(pairs.source[:_SAMPLE_LINES], pairs.target, strict=False))
    keys = [
        source
        for source, target in sample
        if _MESSAGE_KEY.fullmatch(source) and not _MESSAGE_KEY.fullmatch(target)
    ]
    if len(keys) > len(sample) / 2:
        raise InputError(
            f"{name}: its sources are keys, such as {keys[0]!r}, and not text; give the files of "
            "two languages, with the `languages` option"
        )


def select_pairs(
    content: Content, options: PairOptions, is_word_list: bool = False
) -> SelectedPairs:
    """Select the two sides, in NFC and stripped."""
    if isinstance(content, DataFolder):
        return _select_from_folder(content, options)
    if options.encodings[0] != options.encodings[1]:
        raise InputError(f"{content.name}: is one file, so `encoding` must be one name")
    if isinstance(content, TextLines):
        return _select_from_lines(content, options)
    if isinstance(content, TranslationMemory):
        pairs = select_memory_pairs(content, options.languages)
    else:
        pairs = _select_from_table(content, options, is_word_list)
    if isinstance(content, TranslationMemory) or not (is_word_list or options.columns):
        _refuse_message_keys(pairs, content.name)
    source = normalize_texts(pairs.source)
    target = normalize_texts(pairs.target)
    return replace(pairs, source=source, target=target)
