"""An aligner that has been trained: applying it to new text, saving it and loading it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from isolingua.alignment.bitext import Bitext, split_corpus
from isolingua.alignment.methods import ALIGNERS, find_method
from isolingua.alignment.model import EncoderOptions, Model, Scheduler
from isolingua.arguments import type_checked
from isolingua.errors import InputError, warn
from isolingua.io.store import from_json, loading, save, to_json
from isolingua.text.corpus import Corpus
from isolingua.text.languages import language_of
from isolingua.text.links import Languages, Links
from isolingua.text.words import TOKENIZERS

if TYPE_CHECKING:
    import pandas as pd

DIRECTIONS = ("both", "forward", "reverse")


def _differ(first: str | None, second: str | None) -> bool:
    """Whether two labels are known to name different languages."""
    if first is None or second is None:
        return False
    return (language_of(first) or first) != (language_of(second) or second)


@dataclass(frozen=True, eq=False, repr=False)
class Aligner:
    """What `train_aligner` learned from a corpus. It aligns any text of the same two languages."""

    method: str
    tokenizer: str
    languages: Languages
    model: Model

    def __repr__(self) -> str:
        return f"Aligner({self.method}, tokenizer={self.tokenizer!r}, languages={self.languages})"

    def _split(self, corpus: Corpus) -> Bitext:
        given = corpus.languages or (None, None)
        if any(map(_differ, self.languages, given)):
            warn(f"this aligner was trained on {self.languages}, but the corpus is {given}")
        return split_corpus(corpus, self.tokenizer, self.languages)

    @type_checked
    def align(
        self, corpus: Corpus, symmetrize: str | None = None, *, threshold: float | None = None
    ) -> Links:
        """Link the words of each pair, as `align` does, but learn nothing from them.

        The text may have words that the training corpus lacked.
        """
        rule = ALIGNERS[self.method].rule(symmetrize, threshold)
        return self.model.links(self._split(corpus), rule)

    @type_checked
    def posteriors(self, source: str, target: str, direction: str = "both") -> "pd.DataFrame":
        """The probability of each link in one pair: a row a source word, a column a target word.

        Args:
            direction: In `forward` each target word picks a source word or none, so a column sums
                to at most 1. In `reverse` a row does. `both` is their mean.
        """
        import pandas as pd

        if direction not in DIRECTIONS:
            raise InputError(f"direction must be one of {', '.join(DIRECTIONS)}, not {direction!r}")
        bitext = self._split(Corpus([source], [target]))
        (found,) = self.model.posteriors(bitext)
        cells = found.mean() if direction == "both" else getattr(found, direction).clip(0, 1)
        rows = pd.Index(bitext.source[0], name="source")
        columns = pd.Index(bitext.target[0], name="target")
        return pd.DataFrame(cells.reshape(len(rows), len(columns)).astype(float), rows, columns)

    @type_checked
    def save(self, path: str | Path) -> None:
        """Write one .npz file, which `load_aligner` reads. It names an encoder, but holds none."""
        settings = {"method": self.method, "tokenizer": self.tokenizer, "languages": self.languages}
        arrays = self.model.arrays()
        arrays["aligner"] = to_json(settings)
        save(path, "aligner", arrays)


@type_checked
def load_aligner(
    path: str | Path,
    *,
    model: str | Path | None = None,
    device: str = "auto",
    scheduler: Scheduler = None,
) -> Aligner:
    """Read what `Aligner.save` wrote. No code in the file is ever run.

    Args:
        model: For `neural`, where its encoder is, if that has moved. It must be the same encoder.
        device: For `neural`, as in `align`.
        scheduler: For `neural`, as in `align`.
    """
    options = EncoderOptions(model, None, device, scheduler)
    with loading(path, "aligner") as arrays:
        settings = from_json(arrays["aligner"])
        name = settings["method"]
        tokenizer = settings["tokenizer"]
        if name not in ALIGNERS or tokenizer not in TOKENIZERS:
            raise ValueError(f"unknown method {name!r} or tokenizer {tokenizer!r}")
        source_language, target_language = settings["languages"]
        languages = (source_language, target_language)
        if not all(isinstance(label, str | None) for label in languages):
            raise ValueError(f"{languages} are not languages")
        trained = find_method(name, options).model.from_arrays(arrays, options)
        return Aligner(name, tokenizer, languages, trained)
