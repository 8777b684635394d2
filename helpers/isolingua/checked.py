"""Settings that refuse an unknown name or a wrong value, in words that say what to type."""

import reprlib
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from isolingua.errors import InputError

_brief = reprlib.Repr()
_brief.maxstring = 200


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """Make the error for an unknown name, with the nearest known name or else all of them."""
    choices = list(known)
    nearest = get_close_matches(name, choices, 1, cutoff=0.5)
    if nearest:
        return InputError(f"unknown {kind} {name!r}; did you mean {nearest[0]!r}?")
    if choices:
        return InputError(f"unknown {kind} {name!r}; choose from {', '.join(choices)}")
    return InputError(f"unknown {kind} {name!r}; there are none to choose from")


def require(kind: str, name: str, known: Iterable[str]) -> None:
    """Refuse a name that is not among the known ones."""
    choices = list(known)
    if name not in choices:
        raise unknown(kind, str(name), choices)


def one_of(table: Collection[str]) -> AfterValidator:
    """Make the validator of a setting whose value must be a key of the table."""

    def check(name: str) -> str:
        if name not in table:
            raise ValueError(f"it should be one of {', '.join(table)}")
        return name

    return AfterValidator(check)


def _explain(error: ValidationError, values: dict[str, Any]) -> InputError:
    """Turn pydantic's report into one line about the first invalid setting."""
    name = str(error.errors()[0]["loc"][0])
    causes = []
    for problem in error.errors():
        cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        if problem["loc"][0] == name and cause not in causes:
            causes.append(cause)
    if name in values:
        return InputError(f"{name} cannot be {_brief.repr(values[name])}: {' or '.join(causes)}")
    if error.errors()[0]["type"] == "missing":
        return InputError(f"{name} must be given")
    return InputError(f"{name} cannot keep its default: {' or '.join(causes)}")


class Checked(BaseModel):
    """A frozen pydantic model that raises `InputError` for an unknown name or a wrong value."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def __init__(self, **values: Any) -> None:
        for name in values:
            require("setting", name, type(self).model_fields)
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise _explain(error, values) from None

    def changed(self, **changes: Any) -> Self:
        """Return a copy with these changes, validated as the first values were."""
        given = {name: getattr(self, name) for name in self.model_fields_set}
        given.update(changes)
        return type(self)(**given)
