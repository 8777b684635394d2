"""The marks by which files say that a translation is not finished. One with no mark counts."""

import re
from collections.abc import Mapping, Sequence

# Why a unit was skipped, as `Corpus.skipped` gives it.
UNTRANSLATED = "not translated"
UNFINISHED = "marked unfinished"
FUZZY = "marked fuzzy"
NOT_TO_TRANSLATE = "marked not to be translated"

_UNTRANSLATED_STATES = ("new", "needs-translation", "NotStarted")
_FINISHED_STATES = ("translated", "reviewed", "signed-off", "final")
# The other states of XLIFF 1.2 and 2; then Trados's; then memoQ's. Custom states begin with x-.
_UNFINISHED_STATE = re.compile(
    r"(?:x-)?(?:needs[-_ ].*|initial|fuzzy|unfinished|draft|rejected.*"
    r"|PreTranslated|PartiallyEdited|AssembledFromFragments|MachineTranslated)",
    re.IGNORECASE,
)
# XLIFF 1.2's qualifiers for text that a program proposed. They stay on after a person accepts it.
_SUGGESTIONS = ("fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt")
# A true value, also as spreadsheets in other languages save it.
_TRUE = ("true", "yes", "y", "x", "1", "fuzzy", "wahr", "vrai", "verdadero", "vero", "waar")


def is_unfinished_state(state: str) -> bool:
    return bool(_UNFINISHED_STATE.fullmatch(state.strip()))


def reason_to_skip_xliff(attributes: Mapping[str, str]) -> str | None:
    """Return why an XLIFF segment with these attributes does not count, or None if it does."""
    # The standard's own, then those of memoQ and Trados.
    states = [attributes.get(name, "") for name in ("state", "status", "conf")]
    qualifier = attributes.get("state-qualifier", "")
    if any(state in _UNTRANSLATED_STATES for state in states):
        return UNTRANSLATED
    if any(map(is_unfinished_state, [*states, qualifier])):
        return UNFINISHED
    if attributes.get("state") in _FINISHED_STATES or attributes.get("approved") == "yes":
        return None
    is_unconfirmed = attributes.get("approved") == "no" or attributes.get("confirmed") == "0"
    return UNFINISHED if is_unconfirmed or qualifier in _SUGGESTIONS else None


def is_unfinished_row(header: Sequence[str], fields: Sequence[str]) -> bool:
    """Tell whether a table's row is marked in a column such as `fuzzy`. `header` is lower case."""
    for name, field in zip(header, fields, strict=False):
        if name == "fuzzy" and field.strip().lower() in _TRUE:
            return True
        if name in ("state", "status") and is_unfinished_state(field):
            return True
    return False
