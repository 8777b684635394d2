"""A chapter's settings: all the groups in one class, with what follows from their values."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from isolingua.alignment.registry import ALIGNERS
from isolingua.chapters.setting_groups import (
    AnchorSettings,
    ControlSettings,
    ExampleSettings,
    LanguageSettings,
    MappingSettings,
    ReferenceSettings,
    RunSettings,
    ScoringSettings,
    SweepSettings,
    TextSettings,
    TrainingSettings,
    TransferSettings,
)
from isolingua.datasets.dictionaries import find_dictionary
from isolingua.errors import InputError
from isolingua.io.spacy_vectors import is_pipeline_name
from isolingua.text.languages import language_of

PAIR_LANGUAGES = ("source_language", "target_language")
SAMPLE_LANGUAGES = ("de", "nl", "ar")  # those that the built-in sample pairs with English
# The settings that name one file or folder of the user's.
FILE_SETTINGS = (
    "source_file",
    "target_file",
    "links_file",
    "source_elmo",
    "target_elmo",
    "train_dictionary",
    "test_dictionary",
    "text_folder",
    "sweep_folder",
)
# A notebook that has the parameter on the left takes the one on the right too, declared or not.
COMPANIONS = {
    "train_dictionary": "dictionary_encoding",
    "test_dictionary": "dictionary_encoding",
    "output_folder": "force",
}


def with_companions(parameters: Iterable[str]) -> list[str]:
    """Return the parameters that a notebook takes, given those that its cell declares."""
    declared = list(parameters)
    companions = [COMPANIONS[name] for name in declared if name in COMPANIONS]
    return list(dict.fromkeys(declared + companions))


class Settings(
    RunSettings,
    TextSettings,
    AnchorSettings,
    MappingSettings,
    ControlSettings,
    TransferSettings,
    ExampleSettings,
    ScoringSettings,
    TrainingSettings,
    ReferenceSettings,
    SweepSettings,
):
    """Every setting of every group. A notebook adds settings of its own in a subclass."""

    def for_language(self, code: str) -> LanguageSettings:
        """Return the profile's choices for a language, or the defaults if it has none."""
        without_region = self.languages.get(language_of(code) or code, LanguageSettings())
        return self.languages.get(code, without_region)

    def completed(self) -> Self:
        """Fill in the encoders, `corpora` and `subwords` from `languages`, unless they are set."""
        source = self.for_language(self.source_language)
        target = self.for_language(self.target_language)
        beside_english = source if self.target_language == "en" else target
        pools = source.subwords or target.subwords
        return self.changed(
            source_model=self.source_model or source.model,
            target_model=self.target_model or target.model,
            corpora=self.corpora or beside_english.corpora,
            subwords=pools if self.subwords is None else self.subwords,
        )

    @property
    def text_names(self) -> list[str]:
        """The names of the user's parallel files, or else of the data sets."""
        files = [Path(file).name for file in (self.source_file, self.target_file) if file]
        return files or self.corpora or []

    @property
    def quotes_sample(self) -> bool:
        """Whether example sentences come from the built-in sample, and not from the text itself."""
        is_english = language_of(self.source_language) == "en"
        in_sample = is_english and language_of(self.target_language) in SAMPLE_LANGUAGES
        return in_sample and not self.source_file

    @property
    def has_train_dictionary(self) -> bool:
        """Whether the user or the catalogue has a training dictionary for the two languages."""
        if self.train_dictionary:
            return True
        languages = (self.source_language, self.target_language)
        return find_dictionary(self.dictionaries, "train", *languages) is not None

    def aligner_options(self, method: str) -> dict[str, Any]:
        """Return the keywords of `align` and `train_aligner` for this method."""
        if not ALIGNERS[method].has_encoder:
            return {}
        return {
            "model": self.aligner_model,
            "layers": self.aligner_layers,
            "device": self.device,
            "scheduler": self.scheduler,
        }

    def single_encoding(self) -> str | None:
        """Return `encoding` for text that is not a source and a target file. Refuse a pair."""
        if isinstance(self.encoding, tuple):
            raise InputError(
                "encoding can be a pair only for a source_file and a target_file; "
                "give one encoding for all of these files"
            )
        return self.encoding

    def input_files(self) -> list[str]:
        """Return the user's own files and folders that the settings name."""
        files = [getattr(self, name) for name in FILE_SETTINGS]
        files += (self.files or {}).values()
        files += (self.treebank_files or {}).values()
        if isinstance(self.static_vectors, dict):
            files += [name for name in self.static_vectors.values() if not is_pipeline_name(name)]
        files += self.paraphrase_files or []
        return [file for file in files if file]
