"""The object with which a notebook settles its settings, quotes numbers and records results."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from isolingua.chapters import outputs
from isolingua.chapters.files import files_written
from isolingua.chapters.parameters import chosen_values, read_parameters
from isolingua.chapters.profiles import resolve
from isolingua.chapters.settings import PAIR_LANGUAGES, Settings
from isolingua.chapters.text_languages import with_text_languages
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError
from isolingua.guard import Guard
from isolingua.io.dictionary import read_dictionary
from isolingua.plots.style import use_style
from isolingua.text.languages import language_name as language_name  # the notebooks import it here
from isolingua.text.languages import language_of

# Settings that describe the text of the chosen pair, and so hold for no other pair.
PAIR_SPECIFIC_SETTINGS = (
    "source_file",
    "target_file",
    "links_file",
    "train_dictionary",
    "test_dictionary",
    "corpora",
)


class Chapter:
    """A notebook's settings, and its way to quote numbers and record results.

    Create it in the cell after the parameters. It checks them, combines them with the profile, and
    applies the book's style to figures and tables. It stops a chapter whose files would replace
    the user's.

    Args:
        namespace: The notebook's `globals()`.
        settings: A subclass of `Settings`, if the notebook has parameters of its own.
        defaults: The notebook's own defaults, which the profile and the parameters override.

    Attributes:
        settings: The checked value of every setting, with the encoders and the corpora that the
            profile names for the two languages.
    """

    def __init__(
        self,
        namespace: Mapping[str, Any],
        settings: type[Settings] = Settings,
        defaults: Mapping[str, Any] | None = None,
    ) -> None:
        outputs.store_input_warnings()
        parameters = read_parameters(namespace, settings.model_fields)
        given = chosen_values(parameters)
        defaults = defaults or {}
        self._chosen = resolve(given, settings, defaults)
        of_profile = self._chosen.model_fields_set
        if not set(PAIR_LANGUAGES).isdisjoint(parameters):
            self._chosen = with_text_languages(self._chosen)
        self.settings = self._chosen.completed()
        for name, default in defaults.items():
            value = getattr(self.settings, name)
            if value != default and name not in given:
                origin = "The profile" if name in of_profile else "Your text"
                print(f"{origin} sets {name} to {value!r}.")
        _check_dictionaries(self.settings)
        folder = Path(self.settings.output_folder)
        names = files_written(parameters, self.settings)
        guard = Guard(self.settings.input_files(), self.settings.force)
        guard.watch(folder / name for name in names)
        use_style()
        pd.set_option("display.html.use_mathjax", False)
        pd.set_option("display.precision", 3)
        pd.set_option("display.max_colwidth", 200)
        self.quote(profile=self.settings.profile)

    def settings_for(self, target_language: str) -> Settings:
        """Return the settings for the profile's text from English to this language."""
        changes: dict[str, str | None] = dict.fromkeys(PAIR_SPECIFIC_SETTINGS)
        changes["source_language"] = "en"
        changes["target_language"] = target_language
        chosen = tuple(language_of(getattr(self.settings, name)) for name in PAIR_LANGUAGES)
        if chosen != ("en", target_language):
            changes["source_model"] = None
            changes["target_model"] = None
        return self._chosen.changed(**changes).completed()

    def introduce(self, *pairs: Settings, **facts: str | Iterable[str]) -> None:
        """Print the profile, the text and encoders of each of these settings, and any `facts`."""
        print(f"profile: {self.settings.profile}")
        for pair in pairs:
            languages = f"{pair.source_language}-{pair.target_language}"
            encoders = [str(pair.source_model), str(pair.target_model)]
            print(f"{languages} text: {', '.join(pair.text_names)}")
            print(f"{languages} encoders: {_join_names(encoders)}")
        for name, value in facts.items():
            values = [value] if isinstance(value, str) else value
            print(f"{name.replace('_', ' ')}: {_join_names(values)}")

    def announce(self, message: str) -> None:
        """Print a message on the page, and at once in the terminal of `isolingua run`."""
        print(message)
        outputs.echo_to_terminal(message)

    def quote(self, **values: object) -> None:
        """Store values for the prose, which shows them in `<span data-quote="name"></span>`."""
        for name, value in values.items():
            outputs.store_quote(name, value)

    def record(self, table: Any, metrics: str | None = None, /, **labels: object) -> None:
        """Store results for results.csv.

        Args:
            table: A data frame or a list of rows, with the columns `metric`, `value` and `n`.
            metrics: For a table with a column for each metric in place of `metric` and `value`:
                the names of those columns, separated by spaces.
            labels: Further columns, each with one value for all rows.
        """
        columns = metrics.split() if metrics else None
        outputs.store_results(table, columns, labels)


def _check_dictionaries(settings: Settings) -> None:
    """Read the user's dictionaries, so that a faulty one is refused before any long work."""
    languages = (settings.source_language, settings.target_language)
    for file in filter(None, (settings.train_dictionary, settings.test_dictionary)):
        try:
            read_dictionary(file, languages=languages, encoding=settings.dictionary_encoding)
        except InputError as error:  # the advice must name the setting, not the reader's argument
            raise InputError(str(error).replace("`encoding`", "`dictionary_encoding`")) from None


def published(name: str) -> pd.DataFrame:
    """Read a table of one of the two papers, by its name in data/published."""
    return pd.read_csv(project_root() / "data" / "published" / f"{name}.tsv", sep="\t")


def _join_names(names: Iterable[str]) -> str:
    """Join names with commas. Absolute paths lose their folders, which a page should not show."""
    return ", ".join(Path(name).name if Path(name).is_absolute() else name for name in names)
