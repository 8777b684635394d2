"""Text to word anchors beside the paper's way, and the encoder beside the processor's limit.

Aligning and selecting are timed in full. Encoding, storing and averaging are timed on evenly
spaced sentences, and scaled up by the number of pieces.
"""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from book_pair import BookPair
from measuring import empty_cache, isolated, report, timed

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from isolingua.encoding.interface import Encoder

PAPERS_LENGTH = 150


class Cost(NamedTuple):
    seconds: float
    pieces: int
    rate: float  # the encoder's operations a second


def time_papers_way(pairs: int) -> float:
    """Time plain transformers on sentences padded to 150 pieces, scaled up to the corpus."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    pair = BookPair()
    total = 0.0
    for side in ("source", "target"):
        name = pair.options[f"{side}_model"]
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModel.from_pretrained(name)
        sentences = getattr(pair.corpus, side)
        sample = sentences[:: len(sentences) // pairs][:pairs]
        batch = tokenizer(sample, padding="max_length", truncation=True, max_length=PAPERS_LENGTH)
        ids = torch.tensor(batch["input_ids"])
        mask = torch.tensor(batch["attention_mask"])
        with torch.inference_mode():
            model(ids[:1], mask[:1])  # the first call is slower
            _, seconds = timed(model, ids, mask, output_hidden_states=True)
        total += seconds * len(sentences) / pairs
    return total


def count_operations(encoder: "Encoder", lengths: "np.ndarray") -> int:
    """Count the multiplications and additions of a BERT on sentences of these lengths."""
    from isolingua.encoding.transformer import TransformerEncoder

    if not isinstance(encoder, TransformerEncoder):
        raise SystemExit(f"{encoder.name} is not a Hugging Face model")
    config = encoder.network.config
    projections = 8 * config.hidden_size**2
    feed_forward = 4 * config.hidden_size * config.intermediate_size
    attention = 4 * config.hidden_size * lengths
    per_piece = config.num_hidden_layers * (projections + feed_forward + attention)
    return int((per_piece * lengths).sum())


def time_ours(quota: int | str, sample_pieces: int) -> Cost:
    import numpy as np

    pair = BookPair()
    total_operations = 0
    total_encoding = 0.0
    with empty_cache():
        plan, seconds = timed(pair.plan, quota=quota, senses=False)
        by_cost = plan.pairs[np.argsort(plan.costs[plan.pairs])]
        sample = by_cost[:: max(plan.pieces // sample_pieces, 1)]
        links = plan.used[plan.used["pair"].isin(sample)]
        words, groups = np.unique(links["word"], return_inverse=True)
        for side, text in (("source", plan.source), ("target", plan.target)):
            _, loading = timed(text.encoder.encode, [["loading"]])
            _, encoding = timed(text.encode, sample)
            _, averaging = timed(text.means, links[side].to_numpy(), groups, len(words))
            scale = text.costs[plan.pairs].sum() / text.costs[sample].sum()
            seconds += loading + scale * (encoding + averaging)
            total_operations += count_operations(text.encoder, text.costs[sample])
            total_encoding += encoding
    return Cost(seconds, plan.pieces, total_operations / total_encoding)


def best_of_six(work: Callable[[], object]) -> float:
    runs = [timed(work) for _ in range(6)]
    return min(seconds for _, seconds in runs)


def product_rates() -> dict[str, float]:
    """Measure each library's operations a second in a large float32 matrix product."""
    import torch

    size = 2048
    matrix = torch.rand(size, size)
    products = {
        "torch": lambda: matrix @ matrix,
        "numpy": lambda: matrix.numpy() @ matrix.numpy(),
    }
    return {name: 2 * size**3 / best_of_six(product) for name, product in products.items()}


def compare_precision(quotas: list[str]) -> None:
    """Print each quota's P@1 on the first one's queries, and its paired gain over the first."""
    import isolingua as il

    pair = BookPair()
    first_hits: dict[str, pd.Series] = {}
    for quota in quotas:
        anchors = pair.anchors(quota=quota, senses=False)
        mapping = il.fit_mapping(anchors, dictionary=pair.train, exclude=pair.test)
        for protocol in ("linked", "independent"):
            queries = first_hits[protocol].index if protocol in first_hits else None
            result = il.evaluate(mapping, pair.test, protocol=protocol, queries=queries)
            hits = result.details["hit"]
            first_hits.setdefault(protocol, hits)
            test = il.paired(hits, first_hits[protocol])
            gain = f"{test['gain']:+.1f} ({test['low']:+.1f} to {test['high']:+.1f})"
            print(f"quota {quota}, {protocol}: P@1 {result.p1:.1f} on {len(hits)} queries; {gain}")


def compare_speed(pairs: int, pieces: int) -> None:
    rates, _ = isolated(product_rates)
    best_rate = max(rates.values())
    print("GFLOPS:", {name: round(rate / 1e9) for name, rate in rates.items()})
    baseline, peak = isolated(time_papers_way, pairs)
    report("the paper's way", baseline, peak)
    for quota in (5, "all"):
        cost, peak = isolated(time_ours, quota, pieces)
        notes = [
            f"{baseline / cost.seconds:.1f}x",
            f"{cost.pieces:,} pieces",
            f"{cost.rate / 1e9:.0f} GFLOPS, {cost.rate / best_rate:.0%} of the best product",
        ]
        report(f"quota {quota}", cost.seconds, peak, "; ".join(notes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=32, help="to time the paper's way on")
    parser.add_argument("--pieces", type=int, default=25_000, help="to time ours on")
    parser.add_argument("--precision", nargs="+", metavar="QUOTA", help="score these, in full")
    arguments = parser.parse_args()
    if arguments.precision:
        compare_precision(arguments.precision)
    else:
        compare_speed(arguments.pairs, arguments.pieces)


if __name__ == "__main__":
    main()
