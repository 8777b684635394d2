"""Choose the sheets of a workbook that hold its text. Any other table is a single sheet."""

import re
from collections.abc import Callable, Sequence

from isolingua.errors import InputError, warn
from isolingua.io.column_names import column_language
from isolingua.io.content import FieldTable
from isolingua.io.headers import TableLayout
from isolingua.io.tables import holds_sentences
from isolingua.text.languages import labels_conflict, language_of

_MAX_NOTE_ROWS = 20  # a sheet with more is no cover and no page of notes
_ADVICE = "hide or delete the sheets that are not to be read"


def _header_languages(sheet: FieldTable, layout: TableLayout | None) -> list[str]:
    """Return the labels that a sheet's header gives its text."""
    if layout is None:
        return list(filter(language_of, sheet.rows[0][1]))
    labels = [column_language(layout.names or (), index) for index in layout.indices]
    return list(filter(None, labels))


def _title_languages(title: str) -> list[str]:
    """Return the words of a sheet's title that are labels, as in "en-de", but also "May"."""
    return list(filter(language_of, re.split(r"[\W_]+", title)))


def _titles_are_doubtful(chosen: list[str], passed_over: list[str]) -> bool:
    """Tell whether titles run in both directions, or only those passed over seem to be labels."""
    directions = {tuple(map(language_of, _title_languages(title))) for title in chosen}
    if passed_over and not any(directions):
        return True
    return any(len(set(codes)) > 1 and codes[::-1] in directions for codes in directions)


def _is_in_other_languages(labels: list[str], wanted: Sequence[str]) -> bool:
    fitting = [label for label in labels if not all(labels_conflict(label, one) for one in wanted)]
    return len(fitting) < min(len(labels), len(wanted))


def _holds_notes(sheet: FieldTable, layouts: dict[str, TableLayout]) -> bool:
    """Tell a short sheet with no header and no sentence pairs, beside a headed or longer one."""
    layout = layouts.get(sheet.title)
    if len(sheet.rows) > _MAX_NOTE_ROWS or (layout and layout.names) or holds_sentences(sheet.rows):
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
    judged_by_title = []
    for sheet in sheets:
        layout = layouts.get(sheet.title)
        labels = _header_languages(sheet, layout)
        if not labels:
            labels = _title_languages(sheet.title)
            if layout and not _holds_notes(sheet, layouts):
                judged_by_title.append(sheet.title)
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
    are_mixed = not wanted and len(language_sets - {frozenset()}) > 1
    chosen_by_title = [title for title in judged_by_title if title in chosen]
    passed_over_by_title = [title for title in judged_by_title if title not in chosen]
    if not chosen or are_mixed or _titles_are_doubtful(chosen_by_title, passed_over_by_title):
        raise InputError(
            f"{table.name}: by their headers or titles, the sheets {', '.join(layouts)} are in "
            "different languages; name the languages in each sheet's header and choose with the "
            f"`languages` option, or {_ADVICE}"
        )
    others = [sheet.title for sheet in sheets if sheet.title not in chosen]
    if others:
        warn(
            f"{table.name}: read the sheet {', '.join(map(repr, chosen))}, and not "
            f"{', '.join(others)}"
        )
    return list(chosen.values())
