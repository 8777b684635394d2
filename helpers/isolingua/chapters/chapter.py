"""What a notebook uses to check its parameters, say where its numbers come from, and keep them."""

import os
import sys
import warnings
from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import pandas as pd
from babel import Locale
from IPython.display import display

from isolingua.chapters.pair import LanguagePair
from isolingua.chapters.results import result_bundle
from isolingua.chapters.settings import Settings, resolve
from isolingua.checked import require
from isolingua.datasets.resources import project_root
from isolingua.errors import InputWarning
from isolingua.plots.style import use_style
from isolingua.runner.notebooks import FORWARDED, INJECTED_MARK, literal_assignments

GLUE = "application/papermill.record/"  # MyST-NB's prefix for outputs that prose can quote
_show_warning = warnings.showwarning


class Chapter:
    """Give it a notebook's `globals()`, in the cell after the parameters."""

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.settings = resolve({name: namespace[name] for name in _declared(namespace)})
        use_style()
        pd.set_option("display.html.use_mathjax", False, "display.precision", 3)
        pd.set_option("display.max_colwidth", 200)
        warnings.showwarning = _print_input_warnings
        self.quote(profile=self.settings.profile)

    def pair(self, target_language: str | None = None) -> LanguagePair:
        """The pair that the parameters choose; or the profile's, from English to this language."""
        pair = LanguagePair(self.settings)
        if target_language is None:
            return pair
        own = "source_file target_file links_file train_dictionary test_dictionary corpora"
        changes: dict[str, Any] = dict.fromkeys(own.split())
        if pair.codes != ("en", target_language):
            changes |= dict.fromkeys(["source_model", "target_model"])
        return pair.changed(source_language="en", target_language=target_language, **changes)

    def introduce(self, *pairs: LanguagePair, **facts: Any) -> None:
        """Print the profile, and the data and models behind the page."""
        print(f"profile: {self.settings.profile}")
        for pair in pairs:
            models = (_short(pair.options[f"{side}_model"]) for side in ("source", "target"))
            print(f"{pair.name} text: {pair.origin}\n{pair.name} encoders: {', '.join(models)}")
        for name, value in facts.items():
            values = [value] if isinstance(value, str) else value
            print(f"{name.replace('_', ' ')}: {', '.join(map(_short, values))}")

    def announce(self, message: str) -> None:
        """Print on the page, and at once in the terminal of `isolingua run`."""
        print(message)
        if os.environ.get(FORWARDED):
            print(message, file=sys.stderr, flush=True)

    def quote(self, **values: Any) -> None:
        """Make numbers available to the prose, as {glue:text}`name`."""
        for name, value in values.items():
            scrap = {"scrapbook": {"name": name, "mime_prefix": GLUE}}
            display({f"{GLUE}text/plain": repr(_spelt(value))}, metadata=scrap, raw=True)

    def record(self, table: Any, metrics: str | None = None, /, **labels: Any) -> None:
        """Store rows for results.csv: tidy already, or with a column for each of the `metrics`."""
        display(result_bundle(table, metrics and metrics.split(), labels), raw=True)


def published(name: str) -> pd.DataFrame:
    """A table as one of the two papers prints it."""
    return pd.read_csv(project_root() / "data" / "published" / f"{name}.tsv", sep="\t")


def language_name(code: str) -> str:
    """A language's English name, for prose. A label that is no known code stays as it is."""
    return Locale("en").languages.get(code, code)


def _declared(namespace: Mapping[str, Any]) -> list[str]:
    """The names that the parameters cell sets. papermill only warns of others, so check them."""
    declared = [name for name in Settings.model_fields if name in namespace]
    for source in namespace.get("In", []):
        names = literal_assignments(source)
        if source.startswith(INJECTED_MARK):
            for name in names:
                require("parameter", name, declared)
        elif "profile" in names and len(names) > 1:
            declared = list(names)
    return [name for name in declared if name in Settings.model_fields]


def _short(name: str) -> str:
    return Path(name).name if Path(name).is_absolute() else name


def _spelt(value: Any) -> str:
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, Real):
        return f"{float(value):,.{1 if abs(float(value)) >= 10 else 2}f}".replace("-", "−")
    return str(value)


def _print_input_warnings(message: Any, category: type[Warning], *where: Any, **more: Any) -> None:
    """They belong on the page, which keeps no standard error."""
    if issubclass(category, InputWarning):
        print(f"Warning: {message}")
    else:
        _show_warning(message, category, *where, **more)
