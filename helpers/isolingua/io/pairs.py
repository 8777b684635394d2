"""Two sides from one file or folder, or from two, whatever their form."""

from dataclasses import replace

from isolingua.errors import InputError
from isolingua.io.content import Content, Folder, Lines, Memory, Options, Pairs, Table
from isolingua.io.folders import pair_of_files
from isolingua.io.memories import memory_pairs
from isolingua.io.numbering import require_same_ids, without_numbers
from isolingua.io.sentences import Wanted, composed, file_texts, of_equal_length
from isolingua.io.tables import delimited_table, table_pairs


def wanted_side(options: Options, side: int) -> Wanted:
    """The options as they apply to the source (0) or the target (1), when each has a file."""
    return Wanted(
        language=options.languages[side] if options.languages else None,
        column=options.columns[side] if options.columns else None,
        header=options.header,
        encoding=options.encoding,
    )


def paired(source: Lines, target: Lines, source_name: str, target_name: str) -> Pairs:
    require_same_ids(source, target, source_name, target_name)
    sides = of_equal_length([source.texts, target.texts], [source_name, target_name])
    return Pairs(sides[0], sides[1], range(1, len(sides[0]) + 1))


def _from_folder(folder: Folder, name: str, options: Options) -> Pairs:
    source_file, target_file, languages = pair_of_files(folder.files, options.languages, name)
    source = file_texts(source_file, wanted_side(options, 0))
    target = file_texts(target_file, wanted_side(options, 1))
    pairs = paired(source, target, source_file.name, target_file.name)
    return replace(pairs, languages=languages)


def _from_bars(lines: list[str], name: str, options: Options) -> Pairs:
    if options.columns is not None or options.header:
        rows = [(number, line.split("|||")) for number, line in enumerate(lines, start=1)]
        return structured_pairs(name, Table(rows), options)
    source = []
    target = []
    for number, line in enumerate(lines, start=1):
        first, bars, second = line.partition("|||")
        if "|||" in second:
            raise InputError(
                f"{name}, line {number}: has more than one |||; if every line has, choose two "
                "parts with the `columns` option"
            )
        if not bars and line.strip():
            raise InputError(
                f"{name}, line {number}: has no ||| or tab between two sentences; give the other "
                "language as a second file, or name a comma-separated file .csv"
            )
        source.append(first.strip())
        target.append(second.strip())
    return Pairs(without_numbers(source, name).texts, target, range(1, len(lines) + 1))


def structured_pairs(
    name: str, content: Table | Memory | Folder, options: Options, is_word_list: bool = False
) -> Pairs:
    """The two sides of anything but plain lines, in NFC and stripped."""
    if isinstance(content, Folder):
        return _from_folder(content, name, options)
    if isinstance(content, Memory):
        pairs = memory_pairs(content, name, options.languages)
    else:
        pairs = table_pairs(content, name, options, is_word_list)
    return replace(pairs, source=composed(pairs.source), target=composed(pairs.target))


def plain_lines(content: Lines, name: str) -> list[str]:
    """The lines of a file that should hold both languages."""
    if content.ids is not None:
        raise InputError(f"{name}: is SGML in one language; give the other as a second file")
    if not any(map(str.strip, content.texts)):
        raise InputError(f"{name}: is empty")
    return content.texts


def sentence_pairs(name: str, suffix: str, content: Content, options: Options) -> Pairs:
    if not isinstance(content, Lines):
        return structured_pairs(name, content, options)
    lines = plain_lines(content, name)
    with_bars = sum("|||" in line for line in lines[:1000])
    with_tabs = sum("\t" in line for line in lines[:1000])
    if suffix == ".csv" or (suffix == ".tsv" and with_tabs) or with_tabs > with_bars:
        return structured_pairs(name, delimited_table(lines, name, suffix), options)
    return _from_bars(lines, name, options)
