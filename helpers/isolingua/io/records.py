"""Tables whose records name their fields: JSON Lines, a JSON list, and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from isolingua.errors import InputError
from isolingua.io.content import Table
from isolingua.io.decoding import file_lines, file_text
from isolingua.io.files import File, too_large

if TYPE_CHECKING:
    import pyarrow
    import pyarrow.parquet

MAX_FIELDS = 1000
_CELL_SIZE = 8  # bytes that even an empty cell counts for
_BATCH_ROWS = 4096
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")


def _cell(value: object) -> str:
    return "" if value is None else str(value)


def _fields(record: dict, prefix: str = "") -> dict[str, str]:
    """A record's plain values. A nested one has a name such as `translation.en`."""
    fields: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            fields |= _fields(value, f"{prefix}{key}.")
        elif not isinstance(value, list):
            fields[f"{prefix}{key}"] = _cell(value)
    return fields


def _table(records: Iterable[tuple[int, object]], name: str) -> Table:
    """Records that are all objects, or else all lists or strings."""
    named = []
    unnamed = []
    names: dict[str, None] = {}
    for number, record in records:
        if isinstance(record, dict):
            fields = _fields(record)
            names |= dict.fromkeys(fields)
            named.append((number, fields))
            cells = list(fields.values())
        else:
            cells = (
                [_cell(value) for value in record] if isinstance(record, list) else [_cell(record)]
            )
            unnamed.append((number, cells))
        if named and unnamed:
            raise InputError(f"{name}, line {number}: is another kind of record than the first")
        if len(names) > MAX_FIELDS:
            raise InputError(f"{name}, line {number}: has more than {MAX_FIELDS:,} field names")
        if any(_HALF_CHARACTER.search(cell) for cell in cells if not cell.isascii()):
            raise InputError(f"{name}, line {number}: holds half of an escaped character")
    if not named:
        return Table(unnamed)
    if not names:
        raise InputError(f"{name}: no field of its records holds a text")
    rows = [(number, [fields.get(key, "") for key in names]) for number, fields in named]
    return Table([(0, list(names)), *rows], is_named=True)


def _parse(text: str, name: str, first_line: int) -> object:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{name}, line {line}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}, line {first_line}: not valid JSON: {error}") from None


def jsonl_table(file: File, encoding: str | None) -> Table:
    lines = enumerate(file_lines(file, encoding), start=1)
    records = [(number, _parse(line, file.name, number)) for number, line in lines if line.strip()]
    first = records[0][1] if len(records) == 1 else None
    if isinstance(first, dict) and ("error" in first or "message" in first) and "text" not in first:
        raise InputError(f"{file.name}: is a server's error message in JSON; download it again")
    return _table(records, file.name)


def json_table(file: File, encoding: str | None) -> Table:
    records = _parse(file_text(file, encoding), file.name, 1)
    if not isinstance(records, list):
        raise InputError(f"{file.name}: is JSON, but not a list of records; save it as JSON Lines")
    return _table(enumerate(records, start=1), file.name)


def _plain_columns(parquet: "pyarrow.parquet.ParquetFile") -> list[str]:
    """The columns that hold one value a row. A list could unpack to any size within one row."""
    columns = [parquet.schema.column(index) for index in range(len(parquet.schema))]
    return [column.path for column in columns if column.max_repetition_level == 0]


def _batches(parquet: "pyarrow.parquet.ParquetFile", file: File) -> Iterator["pyarrow.RecordBatch"]:
    metadata = parquet.metadata
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    sizes = [group.total_byte_size for group in groups]
    if max(sum(sizes), metadata.num_rows * _CELL_SIZE) > file.limit:
        raise too_large(file.name)
    # A value is stored once however often it occurs, so a row may be as large as its whole group.
    batch_rows = min(_BATCH_ROWS, file.limit // max([1, *sizes]))
    size = 0
    for batch in parquet.iter_batches(batch_rows, columns=_plain_columns(parquet)):
        size += batch.nbytes + batch.num_rows * batch.num_columns * _CELL_SIZE
        if size > file.limit:
            raise too_large(file.name)
        yield batch


def _decoded(record: dict) -> dict:
    """Old writers store text as bytes. Other bytes, such as a recording's, are left out."""
    decoded: dict[str, object] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            decoded[key] = _decoded(value)
        elif not isinstance(value, bytes):
            decoded[key] = value
        elif value.decode(errors="ignore").encode() == value:
            decoded[key] = value.decode()
    return decoded


def parquet_table(file: File, encoding: str | None) -> Table:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError(f"{file.name}: is Parquet, which needs `pip install pyarrow`") from None
    open_seekable = file.seekable()
    records = []
    try:
        with open_seekable() as stream:
            for batch in _batches(pyarrow.parquet.ParquetFile(stream), file):
                records += [_decoded(record) for record in batch.to_pylist()]
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{file.name}: the Parquet is cut short or damaged: {error}") from None
    return _table(enumerate(records, start=1), file.name)
