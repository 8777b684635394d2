"""Find the parameters among a running notebook's variables."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from itertools import dropwhile, takewhile
from typing import Any

from isolingua.checked import unknown

PLAIN_TYPES = (type(None), str, int, float, list, tuple, dict)
LIKENESS = 0.8  # a name that is so like a setting's is taken for a slip, not for a helper variable


def _refuse_misspellings(namespace: Mapping[str, Any], settings: Collection[str]) -> None:
    """Refuse a misspelt parameter, of which papermill only warns.

    A namespace keeps its order, so the parameters are the plain values from `profile` up to the
    first import. A slip outlives its repair there, so it counts only while its setting is None.
    """
    public = [name for name in namespace if not name.startswith("_")]
    from_profile = dropwhile(lambda name: name != "profile", public)
    for name in takewhile(lambda name: isinstance(namespace[name], PLAIN_TYPES), from_profile):
        meant = get_close_matches(name, settings, n=1, cutoff=LIKENESS)
        if meant and name not in settings and namespace.get(meant[0]) is None:
            raise unknown("parameter", name, meant)


def read_parameters(namespace: Mapping[str, Any], settings: Collection[str]) -> dict[str, Any]:
    """Return each variable that has the name of a setting."""
    _refuse_misspellings(namespace, settings)
    return {name: namespace[name] for name in settings if name in namespace}


def chosen_values(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out the parameters that are None, which leaves them to the profile."""
    return {name: value for name, value in parameters.items() if value is not None}
