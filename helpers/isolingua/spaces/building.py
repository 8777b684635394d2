"""From linked text to anchors."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from isolingua.compute.cache import cached, digest
from isolingua.compute.progress import progress
from isolingua.encoding.encoded_text import EncodedText
from isolingua.encoding.encoders import load_encoder
from isolingua.encoding.interface import Encoder
from isolingua.spaces.anchors import Anchors, Pairs, concatenate, from_arrays, to_arrays
from isolingua.spaces.options import AnchorOptions
from isolingua.spaces.plan import Plan, stop_list
from isolingua.spaces.selection import at_most
from isolingua.spaces.senses import knee_senses, translation_senses
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.vectors import Vectors

STAGE_VERSION = 1


def _encoders(models: tuple[Any, Any], options: AnchorOptions, device: str) -> list[Encoder]:
    loaded = {m: load_encoder(m, options.layers, options.max_length, device) for m in set(models)}
    return [loaded[model] for model in models]


def plan_anchors(
    corpus: Corpus,
    links: Links,
    source_model: str | Path,
    target_model: str | Path,
    *,
    device: str = "auto",
    **options: Any,
) -> Plan:
    """What `build_anchors` would encode, given the same arguments."""
    checked = AnchorOptions(**options)
    return Plan(corpus, links, _encoders((source_model, target_model), checked, device), checked)


def build_anchors(
    corpus: Corpus,
    links: Links,
    source_model: str | Path,
    target_model: str | Path,
    *,
    device: str = "auto",
    scheduler: Any = None,
    **options: Any,
) -> Anchors:
    """Average each source word's vectors, and those of the target words linked to it.

    Only one-to-one links are used. Work is cached, so an interrupted call resumes.

    Args:
        source_model: A Hugging Face encoder: a hub name, `name@revision` or a folder. Or an
            .hdf5 file of ELMo weights, with its options file beside it.
        target_model: Likewise, for the target language.
        device: `auto` (CUDA, else MPS, else the CPU), or a torch device.
        scheduler: A Dask client or a scheduler's address, to encode on its workers.
        options: `senses`, `subwords`, `quota` and the other anchor options. The defaults are
            the paper's word-level settings.
    """
    checked = AnchorOptions(**options)
    encoders = _encoders((source_model, target_model), checked, device)
    settings = checked.model_dump() | {
        "source_model": encoders[0].name,
        "target_model": encoders[1].name,
        "encoder_keys": [encoder.key for encoder in encoders],
    }
    key = digest(
        STAGE_VERSION,
        settings,
        sorted(stop_list(checked.stop_words)) if checked.senses else None,
        [list(corpus.source), list(corpus.target)],
        [links.pair, links.source, links.target, links.pairs, links.tokenizer],
    )

    def compute() -> dict[str, np.ndarray]:
        plan = Plan(corpus, links, encoders, checked)
        plan.encode(scheduler)
        return to_arrays(_assemble(plan, settings))

    return from_arrays(cached("anchors", key, compute))


def _assemble(plan: Plan, settings: dict[str, Any]) -> Anchors:
    link_counts = _link_counts(plan)
    words = _word_anchors(plan, link_counts)
    report = {
        "pairs": len(plan.costs),
        "pieces": int(plan.costs.sum()),
        "pairs encoded": len(plan.pairs),
        "pieces encoded": plan.pieces,
        "usable links": len(plan.links),
        "words clustered": int(plan.clustered.sum()),
    }
    for side, text in (("source", plan.source), ("target", plan.target)):
        report |= {f"{side} words {reason}": count for reason, count in text.skipped.items()}
    return Anchors(
        words,
        _sense_anchors(plan, words) if plan.options.senses else None,
        own_vectors(plan.target, plan.target_sentences, plan.options),
        link_counts,
        settings,
        report,
    )


def _link_counts(plan: Plan) -> pd.DataFrame:
    """Each word's translations, most frequent first; of equals, the one linked earliest."""
    counts = plan.links.groupby(["word", "translation"], sort=False).size()
    counts = counts.sort_values(ascending=False, kind="stable").reset_index(name="links")
    return plan.spelt(counts)


def _word_anchors(plan: Plan, link_counts: pd.DataFrame) -> Pairs:
    ids, rows, encoded = np.unique(plan.used["word"], return_inverse=True, return_counts=True)
    words = [plan.source.words.vocabulary[index] for index in ids]
    usual = link_counts.drop_duplicates("word").set_index("word")["translation"]
    table = pd.DataFrame({"word": words, "sense": 1, "translation": usual[words].to_numpy()})
    pairs = Pairs(
        table.assign(links=plan.counts[ids], encoded=encoded),
        plan.source.means(plan.used["source"].to_numpy(), rows, len(ids)),
        plan.target.means(plan.used["target"].to_numpy(), rows, len(ids)),
    )
    return pairs[np.argsort(-plan.counts[ids], kind="stable")]


def _sense_anchors(plan: Plan, words: Pairs) -> Pairs:
    parts, seed = [words[:0]], plan.options.seed
    groups = plan.used[plan.clustered[plan.used["word"]]].groupby("word")
    # One thread is the quickest on so few points, and gives the same clusters every time.
    with threadpool_limits(1):
        for number, rows in progress("clustering", groups, unit=" words"):
            x = plan.source.vectors(rows["source"].to_numpy())
            linked = [plan.target.words.vocabulary[index] for index in rows["translation"]]
            if plan.options.sense_method == "knee":
                senses = knee_senses(x, seed)
            else:
                senses = translation_senses(x, linked, seed)
            if not senses.any():
                continue
            y = plan.target.vectors(rows["target"].to_numpy())
            members = [np.flatnonzero(senses == sense) for sense in range(senses.max() + 1)]
            table = {
                "word": plan.source.words.vocabulary[number],
                "sense": range(1, len(members) + 1),
                "translation": [
                    Counter(linked[i] for i in m).most_common(1)[0][0] for m in members
                ],
                "links": plan.counts[number],
                "encoded": map(len, members),
            }
            means = (np.stack([side[m].mean(axis=0) for m in members]) for side in (x, y))
            parts.append(Pairs(pd.DataFrame(table), *means))
    return concatenate(parts)


def own_vectors(text: EncodedText, sentences: np.ndarray, options: AnchorOptions) -> Vectors:
    """Each word's mean over these sentences, if the whole text has it `min_count` times."""
    text.encode(sentences)
    ids = text.words.ids
    counts = np.bincount(ids[text.usable], minlength=len(text.words.vocabulary))
    chosen = np.repeat(np.isin(np.arange(len(text.words)), sentences), text.words.lengths)
    tokens = np.flatnonzero(text.usable & chosen & (counts[ids] >= options.min_count))
    tokens = tokens[at_most(ids[tokens], options.max_count, options.seed)]
    present, rows = np.unique(ids[tokens], return_inverse=True)
    order = np.argsort(-counts[present], kind="stable")
    words = [text.words.vocabulary[index] for index in present[order]]
    return Vectors(words, text.means(tokens, rows, len(present))[order])
