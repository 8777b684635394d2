"""Tell translations from unrelated texts, between which the search also finds a best path."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from isolingua.alignment.sentences.features import SideFeatures
from isolingua.alignment.sentences.group_scores import GAPS
from isolingua.alignment.sentences.passes import AlignmentPath, Vectors, find_path
from isolingua.errors import InputError

FEWEST_TO_JUDGE = 5
# Translations have nine tenths of a side in likely groups, and most unrelated texts two fifths.
LEAST_MATCHED = 0.5
# Texts that share only a part still have long runs of sure groups there.
SOLID_RUN = 10
LEAST_SOLID = 0.1
# The control with one side backwards takes so many groups, and needs so many likely pairs.
WINDOW = 250
FEWEST_TO_REVERSE = 15
# In nats a pair. Translations gain about 1 with 20 pairs, and over 3 with 250, whose words can be
# learned. Unrelated texts mostly gain less than 1.
LEAST_GAIN = ([20, 250], [0.6, 2.0])


def _has_solid_part(path: AlignmentPath, sentences: int) -> bool:
    is_sure = (path.shapes >= GAPS) & (path.scores > 0.9)
    if len(is_sure) < SOLID_RUN:
        return False
    return sliding_window_view(is_sure, SOLID_RUN).all(axis=1).sum() >= LEAST_SOLID * sentences


def _order_matters(
    path: AlignmentPath, source: SideFeatures, target: SideFeatures, vectors: Vectors | None
) -> bool:
    """Return whether the best stretch aligns clearly better than with its target backwards.

    Sentences of like length pair up in any order, so a good path alone proves little.
    """
    is_likely = (path.shapes >= GAPS) & (path.scores > 0.5)
    size = min(WINDOW, len(is_likely))
    counts = np.convolve(is_likely, np.ones(size), "valid")
    first = int(counts.argmax())
    if counts[first] < FEWEST_TO_REVERSE:
        return True
    rows, columns = map(np.arange, path.starts[first], path.ends[first + size - 1])

    def evidence(order: np.ndarray) -> float:
        chosen = (vectors[0][rows], vectors[1][order]) if vectors else None
        return find_path(source.select(rows), target.select(order), chosen).evidence

    gain = (evidence(columns) - evidence(columns[::-1])) / counts[first]
    return gain >= np.interp(counts[first], *LEAST_GAIN)


def require_translations(
    path: AlignmentPath, source: SideFeatures, target: SideFeatures, vectors: Vectors | None
) -> None:
    """Refuse an alignment that is no better than that of two unrelated texts."""
    shorter = min(len(source.lengths), len(target.lengths))
    if shorter < FEWEST_TO_JUDGE:
        return
    likely = path.sure_pairs(0.5)
    matched = max(
        likely.sums(number, side.lengths).sum() / side.lengths.sum()
        for number, side in enumerate((source, target))
    )
    if matched < LEAST_MATCHED and not _has_solid_part(path, shorter):
        cause = f"only {matched:.0%} of either finds a likely partner"
    elif not _order_matters(path, source, target, vectors):
        cause = "they fit about as well with one of them backwards"
    else:
        return
    raise InputError(
        f"the two texts do not seem to translate each other: {cause}. Check that they are the "
        "right files, with their parts in the same order"
    )
