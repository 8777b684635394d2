"""Choose the sheets of a workbook that hold its text. Any other table is a single sheet."""

import re
from collections.abc import Callable, Sequence

from isolingua.errors import InputError, warn
from isolingua.io.column_names import column_language
from isolingua.io.content import FieldTable
from isolingua.io.headers import TableLayout
from isolingua.text.languages import labels_conflict, language_of

_MAX_NOTE_ROWS = 20  # a sheet with more is no cover and no page of notes
_ADVICE = "hide or delete the sheets that are not to be read"


def _named_languages(sheet: FieldTable, layout: TableLayout | None) -> list[str]:
    """Return the labels that a sheet's header gives its text, or else those in its title."""
    if layout is None:
        labels: list[str | None] = list(sheet.rows[0][1])
    else:
        labels = [column_language(layout.names or (), index) for index in layout.indices]
    if not any(map(language_of, labels)):
        labels = re.split(r"[\W_]+", sheet.title)
    return [label for label in labels if label and language_of(label)]


def _is_in_other_languages(labels: list[str], wanted: Sequence[str]) -> bool:
    fitting = [label for label in labels if not all(labels_conflict(label, one) for one in wanted)]
    return len(fitting) < min(len(labels), len(wanted))


def _holds_notes(sheet: FieldTable, layouts: dict[str, TableLayout]) -> bool:
    """Tell a short sheet without a header, beside one with a header or twice as many rows."""
    layout = layouts.get(sheet.title)
    if len(sheet.rows) > _MAX_NOTE_ROWS or (layout and layout.names):
        return False
    return layout is None or any(
        other.names or len(other.body) >= 2 * len(sheet.rows) for other in layouts.values()
    )


def find_layouts(
    table: FieldTable, find_layout: Callable[[FieldTable], TableLayout], wanted: Sequence[str]
) -> list[TableLayout]:
    """Return the layout of every sheet with text in the `wanted` languages, if any are given.

    Notes and other languages are passed over, with a warning. A sheet in doubt is refused.
    """
    if not table.other_sheets:
        return [find_layout(table)]
    sheets = [table, *table.other_sheets]
    layouts = {}
    errors = []
    for sheet in sheets:
        try:
            layouts[sheet.title] = find_layout(sheet)
        except InputError as error:
            errors.append(error)
    if not layouts:
        raise errors[0]
    has_header = any(layout.names for layout in layouts.values())
    chosen = {}
    language_sets = set()
    for sheet in sheets:
        layout = layouts.get(sheet.title)
        labels = _named_languages(sheet, layout)
        if _is_in_other_languages(labels, wanted):
            continue
        if len(labels) < 2 and _holds_notes(sheet, layouts):
            continue
        if layout is None or (has_header and not layout.names):
            raise InputError(
                f"{table.name}: the sheet {sheet.title!r} lacks the columns or the header that "
                f"another has; give it the same, or {_ADVICE}"
            )
        chosen[sheet.title] = layout
        language_sets.add(frozenset(map(language_of, labels)))
    if not chosen or (not wanted and len(language_sets - {frozenset()}) > 1):
        raise InputError(
            f"{table.name}: the sheets {', '.join(layouts)} are in different languages; choose "
            f"among them with the `languages` option, or {_ADVICE}"
        )
    others = [sheet.title for sheet in sheets if sheet.title not in chosen]
    if others:
        warn(
            f"{table.name}: read the sheet {', '.join(map(repr, chosen))}, and not "
            f"{', '.join(others)}"
        )
    return list(chosen.values())
