"""Compare two languages fairly: map their word vectors, and score their text.

The names below are the public interface. Each loads on first use, so that importing the package
is quick and does not load torch.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "InputError": "errors",
    "InputWarning": "errors",
    "read_parallel": "io.corpus",
    "read_dictionary": "io.dictionary",
    "read_links": "io.links",
    "align": "alignment.aligner",
    "alignment_error": "alignment.quality",
    "build_anchors": "spaces.building",
    "load_anchors": "spaces.anchors",
    "iterative_normalize": "spaces.normalization",
    "isotropy": "spaces.geometry",
    "isometry": "spaces.geometry",
    "relational_similarity": "spaces.geometry",
    "procrustes": "spaces.maps",
    "fit_mapping": "spaces.mapping",
    "load_mapping": "spaces.mapping",
    "evaluate": "spaces.evaluation",
    "score": "lm.scoring",
    "score_tokens": "lm.scoring",
    "totals": "lm.metrics",
    "compare_languages": "lm.metrics",
    "consistency": "lm.paraphrases",
    "sweep": "runner.sweeps",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'isolingua' has no attribute {name!r}")
    return getattr(import_module(f"isolingua.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
