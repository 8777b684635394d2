"""Text to word anchors beside the paper's way, and the encoder beside the processor's limit.

Aligning and selecting are timed in full. Encoding, storing and averaging are timed on evenly
spaced sentences, and scaled up by the number of pieces.
"""

import argparse
from typing import Any

from measuring import book_pair, empty_cache, isolated, report, timed


def papers_way(pairs: int) -> float:
    """Every sentence, padded to 150 pieces, through transformers as it comes."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    pair, seconds = book_pair(), 0.0
    for side in ("source", "target"):
        name, texts = pair.options[f"{side}_model"], getattr(pair.corpus, side)
        tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
        chosen = texts[:: len(texts) // pairs][:pairs]
        batch = tokenizer(chosen, padding="max_length", truncation=True, max_length=150)
        with torch.inference_mode():
            inputs = torch.tensor(batch["input_ids"]), torch.tensor(batch["attention_mask"])
            model(*(part[:1] for part in inputs))
            seconds += timed(model, *inputs, output_hidden_states=True)[1] * len(texts) / pairs
    return seconds


def ours(quota: int | str, pieces: int) -> tuple[float, int, float]:
    """The seconds in all, the pieces to encode, and the encoder's operations a second."""
    import numpy as np

    pair, operations, encoding = book_pair(), 0, 0.0
    with empty_cache():
        plan, seconds = timed(pair.plan, quota=quota, senses=False)
        pairs = plan.pairs[np.argsort(plan.costs[plan.pairs])]
        some = pairs[:: max(plan.pieces // pieces, 1)]
        links = plan.used[plan.used["pair"].isin(some)]
        groups = np.unique(links["word"], return_inverse=True)[1]
        for side, text in (("source", plan.source), ("target", plan.target)):
            seconds += timed(text.encoder.encode, [["loading"]])[1]
            own = timed(text.encode, some)[1]
            averaging = timed(text.means, links[side].to_numpy(), groups, groups.max() + 1)[1]
            seconds += (own + averaging) * text.costs[pairs].sum() / text.costs[some].sum()
            config, sizes = text.encoder.network.config, text.costs[some]
            width = config.hidden_size
            a_piece = 8 * width**2 + 4 * width * config.intermediate_size + 4 * width * sizes
            operations += int((config.num_hidden_layers * a_piece * sizes).sum())
            encoding += own
    return seconds, plan.pieces, operations / encoding


def product_rates() -> dict[str, float]:
    """Operations a second in a large float32 product, by each library at hand."""
    import torch

    size = 2048
    a, image = torch.rand(size, size), torch.rand(1, size, 1, size).permute(0, 3, 1, 2)
    kernel = a.view(size, 1, 1, size).permute(0, 3, 1, 2)
    ways = {
        "torch": lambda: a @ a,
        "oneDNN": lambda: torch.conv2d(image, kernel),
        "numpy": lambda: a.numpy() @ a.numpy(),
    }
    return {name: 2 * size**3 / min(timed(way)[1] for _ in range(6)) for name, way in ways.items()}


def precision(quotas: list[str]) -> None:
    """Each quota's P@1 on the first one's queries, and its paired gain over the first."""
    import isolingua as il
    from isolingua.intervals import paired

    pair = book_pair()
    first: dict[str, Any] = {}
    for quota in quotas:
        anchors = pair.anchors(quota=quota, senses=False)
        mapping = il.fit_mapping(anchors, dictionary=pair.train, exclude=pair.test)
        for protocol in ("linked", "independent"):
            queries = first[protocol].index if protocol in first else None
            result = il.evaluate(mapping, pair.test, protocol=protocol, queries=queries)
            hits = result.details["hit"]
            gain = "{gain:+.1f} ({low:+.1f} to {high:+.1f})".format(
                **paired(hits, first.setdefault(protocol, hits))
            )
            print(f"quota {quota}, {protocol}: P@1 {result.p1:.1f} on {len(hits)} queries; {gain}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=32, help="to time the paper's way on")
    parser.add_argument("--pieces", type=int, default=25_000, help="to time ours on")
    parser.add_argument("--precision", nargs="+", metavar="QUOTA", help="score these, in full")
    arguments = parser.parse_args()
    if arguments.precision:
        return precision(arguments.precision)
    rates = isolated(product_rates)[0]
    print("GFLOPS:", {name: round(rate / 1e9) for name, rate in rates.items()})
    baseline, peak = isolated(papers_way, arguments.pairs)
    report("the paper's way", baseline, peak)
    for quota in (5, "all"):
        (seconds, pieces, rate), peak = isolated(ours, quota, arguments.pieces)
        share = f"{rate / 1e9:.0f} GFLOPS, {rate / max(rates.values()):.0%} of the best product"
        report(
            f"quota {quota}",
            seconds,
            peak,
            f"{baseline / seconds:.1f}x; {pieces:,} pieces; {share}",
        )


if __name__ == "__main__":
    main()
