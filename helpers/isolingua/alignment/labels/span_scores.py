"""Score labelled spans against gold ones."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from isolingua.arguments import require_at_least, type_checked
from isolingua.errors import InputError
from isolingua.text.labels import as_labels, find_spans, marks_spans

RESAMPLES = 1000


@dataclass(frozen=True)
class SpanScore:
    """How well spans match the gold ones, in percent.

    Attributes:
        precision, recall, f1: A span is right only if its kind and both its edges are.
        low, high: The 95% interval of `f1`, from resampling the sentences.
        n: The number of gold spans.
    """

    precision: float
    recall: float
    f1: float
    low: float
    high: float
    n: int

    def __repr__(self) -> str:
        return (
            f"F1 {self.f1:.1f} (95%: {self.low:.1f} to {self.high:.1f}); precision "
            f"{self.precision:.1f}, recall {self.recall:.1f}; {self.n:,} gold spans"
        )


def _f1(counts: np.ndarray) -> float:
    right, found, gold = counts.sum(axis=0)
    return float(200 * right / max(found + gold, 1))


@type_checked
def span_f1(
    predicted: Iterable[Iterable[str]], gold: Iterable[Iterable[str]], seed: int = 0
) -> SpanScore:
    """Compute the precision, recall and F1 of BIO spans, as the CoNLL scorer and seqeval do.

    Args:
        predicted, gold: For each sentence, a label for each of the same words.
        seed: The seed of the resampling.

    Returns:
        The three scores in percent, with an interval for F1.

    Example:
        >>> score = il.span_f1([["B-PER", "O", "B-LOC", "O"]], [["B-PER", "O", "B-LOC", "I-LOC"]])
        >>> score.precision, score.recall, score.f1
        (50.0, 50.0, 50.0)
    """
    require_at_least("seed", seed, 0)
    predicted = as_labels("predicted", predicted)
    gold = as_labels("gold", gold)
    if not gold or len(predicted) != len(gold):
        raise InputError(f"{len(predicted):,} sentences cannot be scored against {len(gold):,}")
    if not marks_spans(predicted) or not marks_spans(gold):
        raise InputError("span_f1 needs BIO labels; for one tag a word, count the equal ones")
    rows = []
    for number, (ours, theirs) in enumerate(zip(predicted, gold, strict=True)):
        if len(ours) != len(theirs):
            raise InputError(
                f"sentence {number} has {len(ours)} predicted labels and {len(theirs)} gold ones; "
                "project onto the gold text's own words"
            )
        found = set(find_spans(ours))
        wanted = set(find_spans(theirs))
        rows.append((len(found & wanted), len(found), len(wanted)))
    counts = np.array(rows)

    random = np.random.default_rng(seed)
    resampled = [_f1(random.choice(counts, len(counts))) for _ in range(RESAMPLES)]
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    right, found_count, gold_count = counts.sum(axis=0).tolist()
    return SpanScore(
        precision=100 * right / max(found_count, 1),
        recall=100 * right / max(gold_count, 1),
        f1=_f1(counts),
        low=low,
        high=high,
        n=gold_count,
    )
