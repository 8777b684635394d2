"""Check the arguments of public functions: their types, and a few common conditions."""

import inspect
import os
import reprlib
from collections import abc
from collections.abc import Callable, Iterable
from functools import wraps
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

import numpy as np

from isolingua.errors import InputError

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# For an annotation: the classes that will do, and what to call them. NumPy's numbers and pandas'
# columns are no subclasses of Python's own, but are as good.
_PLAIN: dict[Any, tuple[Any, str]] = {
    NoneType: (NoneType, "None"),
    bool: ((Integral, np.bool_, NoneType), "True or False"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "a string"),
    Path: (os.PathLike, "a path"),
    list: (abc.Collection, "a list"),
    tuple: (abc.Collection, "a list"),
    abc.Sequence: (abc.Collection, "a list"),
    abc.Iterable: (abc.Iterable, "a list"),
    dict: (abc.Mapping, "a dict"),
    abc.Mapping: (abc.Mapping, "a dict"),
}
# Where a value of each class comes from, for the error message.
_MADE_BY = {
    "Anchors": "build_anchors() or load_anchors()",
    "Corpus": "read_parallel()",
    "DataFrame": "score()",
    "Dictionary": "read_dictionary()",
    "Encoder": "load_encoder()",
    "Links": "align() or read_links()",
    "SpaceMap": "fit_mapping() or load_mapping()",
    "Vectors": "read_vectors()",
}


def _alternatives(annotation: Any) -> list[Any]:
    """Return the classes that an annotation allows, without the types of their items."""
    origin = get_origin(annotation)
    if origin in (Union, UnionType):
        return [kind for member in get_args(annotation) for kind in _alternatives(member)]
    if origin is Literal:
        return [type(choice) for choice in get_args(annotation)]
    return [origin or annotation]


def _fits(value: Any, kind: Any) -> bool:
    if kind in _PLAIN:
        return isinstance(value, _PLAIN[kind][0])
    try:
        return isinstance(value, kind)
    except TypeError:  # `Any`, or the quoted name of a class that is slow to import
        return True


def _describe(kind: Any) -> str:
    if kind in _PLAIN:
        return _PLAIN[kind][1]
    if kind.__name__ in _MADE_BY:
        return f"the {kind.__name__} from {_MADE_BY[kind.__name__]}"
    return f"a {kind.__name__}"


def require_type(name: str, value: Any, annotation: Any) -> None:
    """Refuse a value that does not fit the annotation, and say what would."""
    kinds = _alternatives(annotation)
    if any(_fits(value, kind) for kind in kinds):
        return
    wanted = " or ".join(dict.fromkeys(_describe(kind) for kind in kinds))
    found = type(value).__name__
    if isinstance(value, str | Real):
        found += f" {reprlib.repr(value)}"
    raise InputError(f"{name} must be {wanted}, not {found}")


def type_checked(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Check each argument against its annotation, but not the items of a list or a dict."""
    signature = inspect.signature(function)
    annotations = {
        name: parameter.annotation
        for name, parameter in signature.parameters.items()
        if parameter.annotation is not parameter.empty
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }

    @wraps(function)
    def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        given = dict(zip(signature.parameters, arguments, strict=False)) | keywords
        for name, annotation in annotations.items():
            if name in given:
                require_type(f"{function.__name__}(): `{name}`", given[name], annotation)
        return function(*arguments, **keywords)

    return checked


def as_strings(name: str, values: Iterable[str]) -> list[str]:
    """Return the values as a list of strings, each of which can be written as UTF-8.

    A lone string is refused, since it would be read letter by letter, and so is a table, since
    only the names of its columns would be read.
    """
    if isinstance(values, str):
        raise InputError(f"{name} must be a list of strings, not one: {reprlib.repr(values)}")
    is_table = hasattr(values, "columns")
    if is_table or isinstance(values, bytes) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be strings, not a {type(values).__name__}")
    strings = list(values)
    for index, value in enumerate(strings):
        if not isinstance(value, str):
            raise InputError(f"{name}[{index}] is {reprlib.repr(value)}, not a string")
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise InputError(
                f"{name}[{index}] holds {value[error.start]!r}, which is no character; "
                "was its file read in the wrong encoding?"
            ) from None
    return strings


def require_at_least(name: str, value: float | None, least: int) -> None:
    """Refuse a number that is too small, infinite or NaN. None stands for a default."""
    if value is not None and not least <= value < np.inf:
        raise InputError(f"{name} must be {least} or more, not {value}")
