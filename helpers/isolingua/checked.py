"""Settings that refuse an unknown name or a wrong value, in words that say what to type."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from isolingua.errors import InputError


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    known = list(known)
    near = get_close_matches(name, known, 1, cutoff=0.5)
    hint = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(known)}"
    return InputError(f"unknown {kind} {name!r}; {hint}")


def require(kind: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        raise unknown(kind, str(name), known)


class Checked(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def __init__(self, **values: Any) -> None:
        fields = type(self).model_fields
        for name in values:
            require("setting", name, fields)
        try:
            super().__init__(**values)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            causes = dict.fromkeys(
                problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
                for problem in error.errors()
                if problem["loc"][0] == name
            )
            if name not in values:
                raise InputError(f"{name} must be given") from None
            raise InputError(f"{name} cannot be {values[name]!r}: {' or '.join(causes)}") from None
