"""Read the word vectors of an installed spaCy pipeline, such as `de_core_news_lg`."""

import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from isolingua.errors import MissingPackageError
from isolingua.extras import require_extra

# spaCy names a pipeline by its language, type, genre and size.
_PIPELINE_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_(?:sm|md|lg|trf)")


def is_pipeline_name(name: str | Path) -> bool:
    """Return whether this names a spaCy pipeline. A file of that name comes first."""
    return bool(_PIPELINE_NAME.fullmatch(str(name))) and not Path(name).exists()


def read_pipeline_rows(name: str) -> Iterator[tuple[str, str, np.ndarray]]:
    """Yield each word's place, spelling and vector, most frequent first.

    The table's keys are in that order. Its rows need not be, and several words may share one.
    """
    if find_spec(name) is None:
        raise MissingPackageError(
            f'{name} is not installed; run: pip install "isolingua[spacy]" && '
            f"python -m spacy download {name}"
        )
    require_extra("spacy")
    import spacy

    components = spacy.util.get_model_meta(spacy.util.get_package_path(name))["components"]
    vocabulary = spacy.load(name, exclude=components).vocab
    table = vocabulary.vectors
    for key, row in table.key2row.items():
        if table.data[row].any():
            yield f"{name}, row {row + 1}", vocabulary.strings[key], table.data[row]
