"""`il.score` beside minicons, on WMT19 sentences with SmolLM2-135M in float32."""

import argparse

import numpy as np
from measuring import empty_cache, isolated, report, timed

MODEL = "HuggingFaceTB/SmolLM2-135M"


def sentences(count: int) -> list[str]:
    import isolingua as il

    english = list(il.load_paraphrases("wmt19-paraphrases")["en"])
    return english[:: len(english) // count][:count]


def ours(texts: list[str]) -> tuple[np.ndarray, float]:
    import isolingua as il

    with empty_cache():
        il.score("Neither imports nor loading are timed.", MODEL, device="cpu")
        scores, seconds = timed(il.score, texts, MODEL, start_token=False, device="cpu")
    return scores["nats"].to_numpy(), seconds


def peer(texts: list[str], size: int) -> tuple[np.ndarray, float]:
    from minicons.scorer import IncrementalLMScorer

    scorer = IncrementalLMScorer(MODEL, "cpu", dtype="float32")
    scorer.sequence_score(["Neither imports nor loading are timed."])

    def nats(first: int) -> list[float]:
        return scorer.sequence_score(texts[first : first + size], lambda x: -x.sum().item())

    return timed(lambda: np.concatenate([nats(first) for first in range(0, len(texts), size)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=160)
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 4, 16])
    arguments = parser.parse_args()
    texts, _ = isolated(sentences, arguments.sentences)  # so that minicons runs without our package
    result, peak = isolated(ours, texts)
    our_nats, our_seconds = result
    report("isolingua", our_seconds, peak)
    for size in arguments.batches:
        result, peak = isolated(peer, texts, size)
        nats, seconds = result
        gap = abs(nats / our_nats - 1).max()
        note = f"{seconds / our_seconds:.2f}x; largest relative gap {gap:.1e}"
        report(f"minicons, batches of {size}", seconds, peak, note)


if __name__ == "__main__":
    main()
