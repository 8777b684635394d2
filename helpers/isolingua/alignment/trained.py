"""A trained aligner: apply it to new text, save it and load it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from isolingua.alignment.bitext import Bitext, split_corpus
from isolingua.alignment.model import AlignmentModel, EncoderOptions, Scheduler
from isolingua.alignment.registry import ALIGNERS, find_aligner
from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.io.store import from_json, open_stored, save, to_json
from isolingua.text.corpus import Corpus
from isolingua.text.languages import language_of
from isolingua.text.links import Languages, Links
from isolingua.text.words import TOKENIZERS

if TYPE_CHECKING:
    import pandas as pd

DIRECTIONS = ("both", "forward", "reverse")


def _different_languages(first: str | None, second: str | None) -> bool:
    """Tell whether two labels, both given, name different languages."""
    if first is None or second is None:
        return False
    return (language_of(first) or first) != (language_of(second) or second)


@dataclass(frozen=True, eq=False, repr=False)
class Aligner:
    """A trained word aligner for two languages, from `train_aligner` or `load_aligner`.

    Attributes:
        method: `hmm`, `fast_align` or `neural`.
        tokenizer: The tokenizer that it was trained with, and applies to new text.
        languages: The source and target language codes; None where unknown.
        model: The learned parameters.

    Example:
        >>> rows = [("red", "rojo"), ("car", "coche"), ("red car", "coche rojo")] * 3
        >>> aligner = il.train_aligner(il.read_parallel(rows))
        >>> aligner.posteriors("red car", "coche rojo").idxmax(axis="columns").to_dict()
        {'red': 'rojo', 'car': 'coche'}
    """

    method: str
    tokenizer: str
    languages: Languages
    model: AlignmentModel

    def __repr__(self) -> str:
        return f"Aligner({self.method}, tokenizer={self.tokenizer!r}, languages={self.languages})"

    def _tokenize(self, corpus: Corpus) -> Bitext:
        """Tokenize as in training, and refuse other languages, which only an encoder knows."""
        given = corpus.languages or (None, None)
        if not any(map(_different_languages, self.languages, given)):
            return split_corpus(corpus, self.tokenizer, self.languages)
        if ALIGNERS[self.method].has_encoder:
            return split_corpus(corpus, self.tokenizer, given)
        is_reversed = not any(map(_different_languages, self.languages, reversed(given)))
        advice = (
            "exchange its sides" if is_reversed else "train one on it, or correct its languages"
        )
        raise InputError(
            f"this aligner was trained on {self.languages}, but the corpus is {given}; {advice}"
        )

    @type_checked
    def align(
        self, corpus: Corpus, symmetrize: str | None = None, *, threshold: float | None = None
    ) -> Links:
        """Align the words of each sentence pair, without training on them.

        Args:
            corpus: The sentence pairs. They may have words that the training corpus lacked.
                Other languages than its own are refused, except by `neural`.
            symmetrize: How to combine the two directions, as in `isolingua.align`.
            threshold: Keep the links that score above this, from 0 to below 1.

        Returns:
            The links, with scores from 0 to 1.
        """
        rule = ALIGNERS[self.method].rule(symmetrize, threshold)
        return self.model.links(self._tokenize(corpus), rule)

    @type_checked
    def posteriors(self, source: str, target: str, direction: str = "both") -> "pd.DataFrame":
        """Compute the posterior probability of every possible link in one sentence pair.

        Args:
            source: The source sentence.
            target: Its translation.
            direction: In `forward` each target word picks a source word or none, so a column sums
                to at most 1. In `reverse` a row does. `both` is their mean.

        Returns:
            Probabilities from 0 to 1, with a row for each source word and a column for each
            target word.
        """
        import pandas as pd

        if direction not in DIRECTIONS:
            raise InputError(f"direction must be one of {', '.join(DIRECTIONS)}, not {direction!r}")
        bitext = self._tokenize(Corpus([source], [target]))
        (found,) = self.model.posteriors(bitext)
        cells = found.mean() if direction == "both" else getattr(found, direction).clip(0, 1)
        rows = pd.Index(bitext.source[0], name="source")
        columns = pd.Index(bitext.target[0], name="target")
        return pd.DataFrame(cells.reshape(len(rows), len(columns)).astype(float), rows, columns)

    @type_checked
    def save(self, path: str | Path) -> None:
        """Save the aligner for `load_aligner`. A neural one stores its encoder's name only.

        Args:
            path: The .npz file to write.
        """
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
    """Load an aligner that `Aligner.save` wrote. No code in the file is ever run.

    Args:
        path: The .npz file.
        model: For `neural`, where its encoder is, if that has moved. It must be the same encoder.
        device: For `neural`: `auto`, `cpu`, `cuda` or `mps`.
        scheduler: For `neural`, a Dask client or address to encode on.

    Returns:
        The aligner, which gives the same links as the one that was saved.

    Example:
        >>> rows = [("red", "rojo"), ("car", "coche"), ("red car", "coche rojo")] * 3
        >>> il.train_aligner(il.read_parallel(rows)).save("en-es.npz")
        >>> il.load_aligner("en-es.npz").align(il.Corpus(["red car"], ["coche rojo"]))[0]
        [(0, 1), (1, 0)]
    """
    options = EncoderOptions(model, None, device, scheduler)
    with open_stored(path, "aligner") as arrays:
        settings = from_json(arrays["aligner"])
        name = settings["method"]
        tokenizer = settings["tokenizer"]
        if name not in ALIGNERS or tokenizer not in TOKENIZERS:
            raise ValueError(f"unknown method {name!r} or tokenizer {tokenizer!r}")
        source_language, target_language = settings["languages"]
        languages = (source_language, target_language)
        if not all(isinstance(label, str | None) for label in languages):
            raise ValueError(f"{languages} are not languages")
        trained = find_aligner(name, options).model.from_arrays(arrays, options)
        return Aligner(name, tokenizer, languages, trained)
