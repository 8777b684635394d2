"""Look up and check the columns of a table, whatever format it was read from."""

import re
from collections import Counter
from collections.abc import Sequence

from isolingua.errors import InputError
from isolingua.io.content import Row

CELL_SIZE = 8  # bytes that even an empty cell counts for against a file's size limit
SAMPLE_ROWS = 200  # enough to tell what a column holds

_NOT_SENTENCES = {
    "URLs": re.compile(r"[a-z]+://\S+|www\.\S+|(?:[\w-]+\.)+[a-z]{2,}/\S*", re.IGNORECASE),
    "numbers": re.compile(r"[-+]?\d[\d.,]*"),
}
_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”“»«)]*$")


def quote_names(names: Sequence[str]) -> str:
    """List column names for an error message, cut short since they may be whole sentences."""
    return ", ".join(repr(name[:30]) for name in names[:40])


def table_width(rows: Sequence[Row]) -> int:
    return max(len(fields) for _, fields in rows)


def column_values(rows: Sequence[Row], index: int) -> list[str]:
    """Return a column's fields, with an empty one for each row that is too short."""
    return [fields[index] if index < len(fields) else "" for _, fields in rows]


def list_filled_columns(rows: Sequence[Row]) -> list[int]:
    """Return the indices of the columns that hold anything."""
    return [
        index
        for index in range(table_width(rows))
        if any(index < len(fields) and fields[index].strip() for _, fields in rows)
    ]


def ends_as_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text.rstrip()[-5:]))


def holds_sentences(rows: Sequence[Row]) -> bool:
    """Tell whether two columns mostly end in a stop, as no titles, labels or lists of words do."""
    sample = rows[:SAMPLE_ROWS]
    pair_count = sum(sum(map(ends_as_sentence, fields)) >= 2 for _, fields in sample)
    return pair_count > len(sample) / 2


def find_column(names: Sequence[str], column: int | str, where: str) -> int:
    """Return the index of a column given by number or name. `de` also finds `translation.de`."""
    if isinstance(column, str):
        wanted = column.strip().lower()
        lower_names = [name.strip().lower() for name in names]
        if wanted not in lower_names:
            lower_names = [name.rpartition(".")[2] for name in lower_names]
        if lower_names.count(wanted) == 1:
            return lower_names.index(wanted)
    elif 0 <= column < len(names):
        return int(column)
    raise InputError(f"{where}: no single column {column!r} among {quote_names(names)}")


def require_even_rows(rows: Sequence[Row], name: str) -> None:
    """Refuse a row with more or fewer fields than most have, empty ones at the end aside."""
    usual_width = Counter(len(fields) for _, fields in rows).most_common(1)[0][0]
    least_width = min(usual_width, list_filled_columns(rows)[-1] + 1)
    for number, fields in rows:
        if len(fields) < least_width or any(map(str.strip, fields[usual_width:])):
            raise InputError(
                f"{name}, line {number}: has {len(fields)} fields where most rows have "
                f"{usual_width}"
            )


def require_sentences(texts: Sequence[str], where: str, column: int) -> None:
    """Refuse a column that holds mostly URLs or numbers."""
    sample = [text.strip() for text in texts[:SAMPLE_ROWS] if text.strip()]
    for kind, pattern in _NOT_SENTENCES.items():
        if sum(bool(pattern.fullmatch(text)) for text in sample) > len(sample) / 2:
            raise InputError(
                f"{where}: column {column} holds {kind}, not text; choose others with the "
                "`columns` option"
            )
