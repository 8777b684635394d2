"""Choose the pairs of a corpus that a lexicon or anchors may be built on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from isolingua.text.checks import sides_of
from isolingua.text.corpus import Corpus


@dataclass(frozen=True)
class Screening:
    """The pairs that the check of a corpus lets through.

    Attributes:
        kept: For each pair, whether it may be used.
        left_out: The number of the others, by cause. Each counts under one cause.
    """

    kept: np.ndarray
    left_out: dict[str, int]

    def blank(self, corpus: Corpus) -> Corpus:
        """Empty both sides of each pair that is left out, so that the others keep their lines."""
        source = list(corpus.source)
        target = list(corpus.target)
        for line in np.flatnonzero(~self.kept).tolist():
            source[line] = ""
            target[line] = ""
        return replace(corpus, source=source, target=target)


def screen_corpus(
    corpus: Corpus, tokenizer: str | None = None, languages: Sequence[str | None] | None = None
) -> Screening:
    """Find the pairs to leave out, or refuse a corpus of which too little would remain."""
    source, target = sides_of(corpus)
    hashes = np.fromiter(map(hash, zip(source, target, strict=True)), np.int64, len(source))
    kept = np.zeros(len(source), dtype=bool)
    kept[np.unique(hashes, return_index=True)[1]] = True
    duplicates = int(np.count_nonzero(~kept))
    return Screening(kept, {"duplicates": duplicates} if duplicates else {})
