"""Formats whose records name their fields: JSON Lines, a JSON list, and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from isolingua.errors import InputError
from isolingua.extras import require_extra
from isolingua.io.content import FieldTable, FileStart
from isolingua.io.decoding import decode_chunks, read_file_lines, read_file_text
from isolingua.io.files import InputFile, too_large_error
from isolingua.io.tables import CELL_SIZE

if TYPE_CHECKING:
    from pyarrow import RecordBatch
    from pyarrow.parquet import ParquetFile

MAX_FIELDS = 1000  # every row gets a cell for every name, so ever new names would fill the memory
_BATCH_ROWS = 4096

_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')
_JSON_LIST = re.compile(r'\s*\[\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*")')
_PARQUET_SIGNATURE = re.compile(rb"PAR1[\x00-\x1f]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def _format_cell(value: object) -> str:
    return "" if value is None else str(value)


def _flatten_record(record: dict, prefix: str = "") -> dict[str, str]:
    """Return a record's values, except lists. A nested one is named like `translation.en`."""
    fields: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            fields |= _flatten_record(value, f"{prefix}{key}.")
        elif not isinstance(value, list):
            fields[f"{prefix}{key}"] = _format_cell(value)
    return fields


def _tabulate_records(records: Iterable[tuple[int, object]], name: str) -> FieldTable:
    """Make a table of numbered records, which are all objects, or else all lists or strings."""
    named_rows = []
    unnamed_rows = []
    field_names: dict[str, None] = {}  # an ordered set
    for number, record in records:
        if isinstance(record, dict):
            fields = _flatten_record(record)
            field_names |= dict.fromkeys(fields)
            named_rows.append((number, fields))
            cells = list(fields.values())
        else:
            values = record if isinstance(record, list) else [record]
            cells = [_format_cell(value) for value in values]
            unnamed_rows.append((number, cells))
        if named_rows and unnamed_rows:
            raise InputError(f"{name}, line {number}: is another kind of record than the first")
        if len(field_names) > MAX_FIELDS:
            raise InputError(f"{name}, line {number}: has more than {MAX_FIELDS:,} field names")
        if any(_SURROGATE.search(cell) for cell in cells if not cell.isascii()):
            raise InputError(f"{name}, line {number}: holds half of an escaped character")
    if not named_rows:
        return FieldTable(name, unnamed_rows)
    if not field_names:
        raise InputError(f"{name}: no field of its records holds a text")
    rows = [(0, list(field_names))]
    for number, fields in named_rows:
        rows.append((number, [fields.get(key, "") for key in field_names]))
    return FieldTable(name, rows, has_field_names=True)


def _is_valid_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def is_json(start: FileStart) -> bool:
    if not (_JSON_LIST.match(start.text) or _JSON_OBJECT.match(start.text)):
        return False
    first_line = start.text.lstrip().partition("\n")[0]
    may_be_sentence_pair = "|||" in first_line or "\t" in first_line
    return _is_valid_json(first_line) or not may_be_sentence_pair


def _is_single_value(file: InputFile, encoding: str | None) -> bool:
    """Tell a file that is one JSON value from JSON Lines, which has a value a line."""
    with file.open() as stream:
        start = next(decode_chunks(stream, file.name, encoding)).lstrip("\ufeff")
    first_line, _, rest = start.lstrip().partition("\n")
    is_list = bool(_JSON_LIST.match(start))
    if _is_valid_json(first_line):
        return is_list and not rest.strip()
    return is_list or first_line.strip() in ("{", "[") or file.suffix == ".json"


def _parse_json(text: str, name: str, first_line_number: int) -> object:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line_number = first_line_number + error.lineno - 1
        raise InputError(f"{name}, line {line_number}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}, line {first_line_number}: not valid JSON: {error}") from None


def _read_json_list(file: InputFile, encoding: str | None) -> FieldTable:
    records = _parse_json(read_file_text(file, encoding), file.name, 1)
    if not isinstance(records, list):
        raise InputError(f"{file.name}: is JSON, but not a list of records; save it as JSON Lines")
    return _tabulate_records(enumerate(records, start=1), file.name)


def _is_error_message(record: object) -> bool:
    if not isinstance(record, dict):
        return False
    return ("error" in record or "message" in record) and "text" not in record


def _read_json_lines(file: InputFile, encoding: str | None) -> FieldTable:
    records = []
    for number, line in enumerate(read_file_lines(file, encoding), start=1):
        if line.strip():
            records.append((number, _parse_json(line, file.name, number)))
    if len(records) == 1 and _is_error_message(records[0][1]):
        raise InputError(f"{file.name}: is a server's error message in JSON; download it again")
    return _tabulate_records(records, file.name)


def read_json(file: InputFile, encoding: str | None) -> FieldTable:
    """Read a JSON list of records, or JSON Lines."""
    if _is_single_value(file, encoding):
        return _read_json_list(file, encoding)
    return _read_json_lines(file, encoding)


def is_parquet(start: FileStart) -> bool:
    return bool(_PARQUET_SIGNATURE.match(start.data))


def _list_scalar_columns(parquet: "ParquetFile") -> list[str]:
    """List the columns with one value a row. A list could unpack to any size within one row."""
    columns = [parquet.schema.column(index) for index in range(len(parquet.schema))]
    return [column.path for column in columns if column.max_repetition_level == 0]


def _read_batches(parquet: "ParquetFile", file: InputFile) -> Iterator["RecordBatch"]:
    """Yield batches of rows, and stop with an error at the file's size limit."""
    metadata = parquet.metadata
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    group_sizes = [group.total_byte_size for group in groups]
    if max(sum(group_sizes), metadata.num_rows * CELL_SIZE) > file.size_limit:
        raise too_large_error(file.name)
    # A value is stored once however often it occurs, so a row may be as large as its whole group.
    batch_rows = min(_BATCH_ROWS, file.size_limit // max([1, *group_sizes]))
    size = 0
    for batch in parquet.iter_batches(batch_rows, columns=_list_scalar_columns(parquet)):
        size += batch.nbytes + batch.num_rows * batch.num_columns * CELL_SIZE
        if size > file.size_limit:
            raise too_large_error(file.name)
        yield batch


def _decode_byte_fields(record: dict) -> dict:
    """Decode the text that old writers store as bytes, and drop other bytes, such as audio."""
    decoded: dict[str, object] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            decoded[key] = _decode_byte_fields(value)
        elif not isinstance(value, bytes):
            decoded[key] = value
        elif value.decode(errors="ignore").encode() == value:
            decoded[key] = value.decode()
    return decoded


def read_parquet(file: InputFile, encoding: str | None) -> FieldTable:
    """Read a Parquet file with pyarrow, which is too large to be a required dependency."""
    require_extra("parquet")
    import pyarrow.parquet

    open_seekable = file.seekable_opener()
    records = []
    try:
        with open_seekable() as stream:
            for batch in _read_batches(pyarrow.parquet.ParquetFile(stream), file):
                records += [_decode_byte_fields(record) for record in batch.to_pylist()]
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{file.name}: the Parquet is cut short or damaged: {error}") from None
    return _tabulate_records(enumerate(records, start=1), file.name)
