"""From a corpus to its links."""

import warnings

import numpy as np

from isolingua.alignment.fast_align import fast_align
from isolingua.alignment.symmetrization import METHODS, combine
from isolingua.compute.cache import cached, digest
from isolingua.errors import InputError, InputWarning
from isolingua.io.store import Arrays, from_json, to_json
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.words import Tokens, require_segmented, tokenize

STAGE_VERSION = 1
MAX_WORDS = 1000  # the cost of a pair is the product of its two lengths


def align(corpus: Corpus, symmetrize: str = "intersect", *, tokenizer: str = "words") -> Links:
    """Link the words of each sentence pair with fast_align.

    Args:
        symmetrize: `forward` (each target word picks a source word), `reverse`, `intersect`,
            `union` or `grow-diag-final-and`.
        tokenizer: `words` splits off punctuation and ignores case. `spaces` takes the text as
            it is, split on spaces, as the original program does.

    Only the first 1,000 words of a sentence are aligned; a warning counts the longer ones.
    """
    if symmetrize not in METHODS:
        raise InputError(f"symmetrize must be one of {', '.join(METHODS)}, not {symmetrize!r}")
    source, target = tokenize(corpus.source, tokenizer), tokenize(corpus.target, tokenizer)
    require_segmented(source, "source")
    require_segmented(target, "target")
    if tokenizer == "words":
        source, target = source.keyed(), target.keyed()
    if len(long := np.flatnonzero(np.maximum(source.lengths, target.lengths) > MAX_WORDS)):
        warnings.warn(
            f"{len(long):,} pairs are longer than {MAX_WORDS:,} words, the first on line "
            f"{long[0] + 1}; only that many words of each are aligned",
            InputWarning,
            stacklevel=2,
        )
    limits = np.where((source.lengths > 0) & (target.lengths > 0), MAX_WORDS, 0)
    if not limits.any():
        raise InputError("the corpus has no pair with words on both sides")
    source, target = _cut(source, limits), _cut(target, limits)

    def one_way(direction: str) -> Links:
        given, produced = (source, target) if direction == "forward" else (target, source)
        best, tension = fast_align(given, produced)
        linked = best >= 0
        pair = np.repeat(np.arange(len(corpus), dtype=np.int32), produced.lengths)[linked]
        own = (np.flatnonzero(linked) - produced.offsets[pair]).astype(np.int32)
        i, j = (best[linked], own) if direction == "forward" else (own, best[linked])
        return Links(pair, i, j, len(corpus), tokenizer, tensions={direction: tension})

    if symmetrize in ("forward", "reverse"):
        return one_way(symmetrize)
    return combine(one_way("forward"), one_way("reverse"), symmetrize)


def cached_align(corpus: Corpus, symmetrize: str = "intersect") -> Links:
    """`align`, through the disk cache."""

    def compute() -> Arrays:
        links = align(corpus, symmetrize)
        table = np.stack([links.pair, links.source, links.target])
        return {"links": table, "tensions": to_json(links.tensions)}

    key = digest(STAGE_VERSION, list(corpus.source), list(corpus.target), symmetrize)
    arrays = cached("links", key, compute)
    pair, source, target = arrays["links"]
    return Links(pair, source, target, len(corpus), "words", tensions=from_json(arrays["tensions"]))


def _cut(tokens: Tokens, limits: np.ndarray) -> Tokens:
    if (tokens.lengths <= limits).all():
        return tokens
    lengths = np.minimum(tokens.lengths, limits)
    keep = np.arange(len(tokens.ids)) < np.repeat(tokens.offsets[:-1] + lengths, tokens.lengths)
    return Tokens(tokens.vocabulary, tokens.ids[keep], np.concatenate([[0], np.cumsum(lengths)]))
