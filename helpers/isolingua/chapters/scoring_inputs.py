"""The models and texts that a chapter's settings choose for scoring."""

from pathlib import Path
from typing import Any

import pandas as pd

from isolingua.chapters.settings import Settings
from isolingua.checked import require
from isolingua.compute.models import Checkpoint, find_checkpoint
from isolingua.datasets.multiparallel import load_multiparallel, load_paraphrases
from isolingua.errors import InputError
from isolingua.io.sentences import match_lengths
from isolingua.io.text import read_aligned, read_texts

SMALL_MODEL = 600_000_000  # bytes of weights that an example can load in a moment
SHORT_SENTENCE = 64  # tokens that an example feeds in one pass


class ScoringInputs:
    """The models and texts to score. All are found at once, so a fault shows before scoring.

    Attributes:
        models: Each model's name or folder, under its label.
        origin: The files, the folder or the data set that `texts` come from.
        texts: A column for each language.
        paraphrases: The reference's texts, and then a column for each translation; or nothing.
        options: The keywords that `score` gets.
    """

    def __init__(self, settings: Settings) -> None:
        self.models = labelled_models(settings)
        if settings.files:
            self.origin = list(settings.files.values())
        else:
            self.origin = [settings.text_folder or settings.test_text]
        self.texts = _read_texts(settings)
        require("reference_language", settings.reference_language, self.texts.columns)
        self.paraphrases = _read_paraphrases(settings, self.texts)
        self.options: dict[str, Any] = {
            "start_token": settings.start_token,
            "window": settings.window,
            "dtype": settings.dtype,
            "device": settings.device,
        }
        self._has_own_text = bool(settings.files or settings.text_folder)
        self._checkpoints = {label: find_checkpoint(name) for label, name in self.models.items()}

    def example_model(self) -> tuple[str, Path] | None:
        """Return a small model's label and folder for an example; None on the user's own text."""
        if self._has_own_text:
            return None
        for label, checkpoint in self._checkpoints.items():
            if _suits_example(checkpoint):
                return label, checkpoint.folder
        return None


def _suits_example(checkpoint: Checkpoint) -> bool:
    """Return whether plain transformers loads the model quickly, and fits a sentence in it."""
    from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

    from isolingua.lm.checks import context_size

    size = sum(file.stat().st_size for file in checkpoint.folder.glob("*.safetensors"))
    if checkpoint.base is not None or not 0 < size < SMALL_MODEL:
        return False
    config = checkpoint.load("AutoConfig")
    return (
        config.model_type in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
        and not getattr(config, "quantization_config", None)
        and context_size(config) >= SHORT_SENTENCE
    )


def labelled_models(settings: Settings) -> dict[str, str]:
    """Return `models`, or else `model`, by label: the shortest distinct end of each path."""
    if isinstance(settings.models, dict):
        if not settings.models:
            raise InputError("models is empty; name one model or more")
        return dict(settings.models)
    names = settings.models or [settings.model]
    parts = [Path(name).parts for name in names]
    for size in range(1, max(map(len, parts)) + 2):
        labels = [Path(*ending[-size:]).as_posix() for ending in parts]
        if len(set(labels)) == len(names):
            return dict(zip(labels, names, strict=True))
    raise InputError(f"models names one model twice: {', '.join(names)}")


def _read_texts(settings: Settings) -> pd.DataFrame:
    """Read the user's files or folder, or else the test set, with a column a language."""
    if settings.files:
        columns = read_aligned(list(settings.files.values()), settings.single_encoding())
        return pd.DataFrame(dict(zip(settings.files, columns, strict=True)))
    if not settings.text_folder:
        languages = settings.lm_languages
        return load_multiparallel(settings.test_text, languages, settings.pretrained_rows)
    texts = read_texts(
        settings.text_folder,
        languages=settings.folder_languages,
        encoding=settings.single_encoding(),
    )
    if not isinstance(texts, dict):
        raise InputError(
            f"{settings.text_folder}: is one file; text_folder needs a folder or an archive with "
            "a file for each language, or folder_languages to name the file's columns"
        )
    return pd.DataFrame(texts)


def _read_paraphrases(settings: Settings, texts: pd.DataFrame) -> pd.DataFrame:
    """Read the reference texts and their translations; empty if the user's text has none."""
    reference = settings.reference_language
    files = settings.paraphrase_files
    if files and settings.files:
        columns = read_aligned([settings.files[reference], *files], settings.single_encoding())
    elif files:
        columns = match_lengths(
            [texts[reference].tolist(), *read_aligned(files, settings.single_encoding())],
            [f"{settings.text_folder} ({reference})", *files],
        )
    elif settings.files or settings.text_folder:
        return pd.DataFrame()
    else:
        return load_paraphrases(settings.paraphrases)[: settings.pretrained_rows]
    return pd.DataFrame(dict(enumerate(columns)))
