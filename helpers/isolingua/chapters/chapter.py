"""What a notebook uses to check its parameters, say where its numbers come from, and keep them."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import pandas as pd
from babel import Locale
from IPython.display import display

from isolingua.chapters import messages
from isolingua.chapters.pair import LanguagePair
from isolingua.chapters.parameters import read_parameters
from isolingua.chapters.profiles import resolve
from isolingua.chapters.results import result_bundle
from isolingua.chapters.settings import Settings
from isolingua.datasets.resources import project_root
from isolingua.plots.style import use_style

GLUE = "application/papermill.record/"  # MyST-NB's prefix for outputs that prose can quote
TEXT_OF_ONE_PAIR = (
    "source_file",
    "target_file",
    "links_file",
    "train_dictionary",
    "test_dictionary",
    "corpora",
)


class Chapter:
    """Give it a notebook's `globals()`, in the cell after the parameters.

    A chapter with parameters of its own also gives a subclass of `Settings` that declares them.
    """

    def __init__(self, namespace: Mapping[str, Any], settings: type[Settings] = Settings) -> None:
        messages.announce_input_warnings()
        parameters = read_parameters(namespace, settings)
        self.settings = resolve(parameters.given, settings, parameters.defaults)
        for name, default in parameters.defaults.items():
            value = getattr(self.settings, name)
            if value != default:
                print(f"The profile sets {name} to {value!r}.")
        use_style()
        pd.set_option("display.html.use_mathjax", False)
        pd.set_option("display.precision", 3)
        pd.set_option("display.max_colwidth", 200)
        self.quote(profile=self.settings.profile)

    def pair(self, target_language: str | None = None) -> LanguagePair:
        """The pair that the parameters choose; or the profile's, from English to this language."""
        if target_language is None:
            return LanguagePair(self.settings)
        changes: dict[str, str | None] = dict.fromkeys(TEXT_OF_ONE_PAIR)
        changes["source_language"] = "en"
        changes["target_language"] = target_language
        chosen = (self.settings.source_language, self.settings.target_language)
        if chosen != ("en", target_language):
            changes["source_model"] = None
            changes["target_model"] = None
        return LanguagePair(self.settings.changed(**changes))

    def introduce(self, *pairs: LanguagePair, **facts: str | Iterable[str]) -> None:
        """Print the profile, and the data and models behind the page."""
        print(f"profile: {self.settings.profile}")
        for pair in pairs:
            print(f"{pair.name} text: {pair.origin}")
            print(f"{pair.name} encoders: {_without_folders(pair.models)}")
        for name, value in facts.items():
            values = [value] if isinstance(value, str) else value
            print(f"{name.replace('_', ' ')}: {_without_folders(values)}")

    def announce(self, message: str) -> None:
        """Print on the page, and at once in the terminal of `isolingua run`."""
        messages.announce(message)

    def quote(self, **values: object) -> None:
        """Make numbers available to the prose, as `<span data-quote="name"></span>`."""
        for name, value in values.items():
            data = {f"{GLUE}text/plain": repr(_for_prose(value))}
            metadata = {"scrapbook": {"name": name, "mime_prefix": GLUE}}
            display(data, metadata=metadata, raw=True)

    def record(self, table: Any, metrics: str | None = None, /, **labels: object) -> None:
        """Store rows for results.csv: tidy already, or with a column for each of the `metrics`."""
        columns = metrics.split() if metrics else None
        display(result_bundle(table, columns, labels), raw=True)


def published(name: str) -> pd.DataFrame:
    """A table as one of the two papers prints it."""
    return pd.read_csv(project_root() / "data" / "published" / f"{name}.tsv", sep="\t")


def language_name(code: str) -> str:
    """A language's English name, for prose. A label that is no known code stays as it is."""
    return Locale("en").languages.get(code, code)


def _without_folders(names: Iterable[str]) -> str:
    return ", ".join(Path(name).name if Path(name).is_absolute() else name for name in names)


def _for_prose(value: object) -> str:
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, Real):
        decimals = 1 if abs(float(value)) >= 10 else 2
        return f"{float(value):,.{decimals}f}".replace("-", "−")
    return str(value)
