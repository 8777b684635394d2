"""Average the encoded occurrences of a plan into the anchors of words and senses."""

from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from isolingua.compute.progress import progress
from isolingua.encoding.encoded_text import EncodedText
from isolingua.methods.anchor_means import anchor_means
from isolingua.spaces.anchors import Anchors, Pairs, concatenate
from isolingua.spaces.options import AnchorOptions
from isolingua.spaces.plan import Plan, usable_counts
from isolingua.spaces.selection import cap_occurrences
from isolingua.text.vectors import Vectors


def average_anchors(plan: Plan, settings: dict[str, Any]) -> Anchors:
    """Compute the anchors of a plan whose sentences have been encoded."""
    link_counts = _link_counts(plan)
    words = _word_anchors(plan, link_counts)
    return Anchors(
        words=words,
        splits=_sense_anchors(plan, words) if plan.options.senses else None,
        targets=_target_vectors(plan.target, plan.target_sentences, plan.options),
        link_counts=link_counts,
        settings=settings,
        report=_report(plan),
    )


def _report(plan: Plan) -> dict[str, int]:
    """Count the work that was done, and the words that were skipped."""
    report = {
        "pairs": len(plan.costs),
        "pieces": int(plan.costs.sum()),
        "pairs encoded": len(plan.pairs),
        "pieces encoded": plan.pieces,
        "usable links": len(plan.links),
        "words clustered": int(plan.clustered.sum()),
    }
    for side, text in (("source", plan.source), ("target", plan.target)):
        for reason, count in text.skipped.items():
            report[f"{side} words {reason}"] = count
    return report | plan.left_out


def _link_counts(plan: Plan) -> pd.DataFrame:
    """Count each pair of words' links, most frequent first; in a tie, the earliest first."""
    counts = plan.links.groupby(["word", "translation"], sort=False).size()
    counts = counts.sort_values(ascending=False, kind="stable")
    return plan.with_words(counts.reset_index(name="links"))


def _word_anchors(plan: Plan, link_counts: pd.DataFrame) -> Pairs:
    """Average each source word's linked occurrences, on both sides."""
    links = plan.used
    word_ids, groups, encoded = np.unique(links["word"], return_inverse=True, return_counts=True)
    words = [plan.source.words.vocabulary[word_id] for word_id in word_ids]
    most_frequent_link = link_counts.drop_duplicates("word").set_index("word")["translation"]
    table = pd.DataFrame(
        {
            "word": words,
            "sense": 1,
            "translation": most_frequent_link[words].to_numpy(),
            "links": plan.counts[word_ids],
            "encoded": encoded,
        }
    )
    x = plan.source.means(links["source"].to_numpy(), groups, len(words))
    y = plan.target.means(links["target"].to_numpy(), groups, len(words))
    by_links = np.argsort(-plan.counts[word_ids], kind="stable")
    return Pairs(table, x, y)[by_links]


def _sense_anchors(plan: Plan, words: Pairs) -> Pairs:
    """Cluster each frequent word, and average the senses of those that split."""
    # The clustering libraries take a second to import, which anchors without senses are spared.
    from isolingua.methods.senses import most_frequent
    from isolingua.spaces.senses import SENSE_METHODS

    find_senses = SENSE_METHODS[plan.options.sense_method]
    clustered_links = plan.used[plan.clustered[plan.used["word"]]]
    parts = [words[:0]]  # gives the columns and the widths, even if no word is split
    # One thread is the quickest on so few points, and gives the same clusters every time.
    with threadpool_limits(1):
        for word_id, links in progress(
            "clustering", clustered_links.groupby("word"), unit=" words"
        ):
            x = plan.source.vectors(links["source"].to_numpy())
            translations = plan.with_words(links)["translation"].to_numpy()
            senses = find_senses(x, translations.tolist(), plan.options.seed)
            if not senses.any():
                continue
            y = plan.target.vectors(links["target"].to_numpy())
            members = [np.flatnonzero(senses == sense) for sense in range(senses.max() + 1)]
            table = pd.DataFrame(
                {
                    "word": plan.source.words.vocabulary[word_id],
                    "sense": range(1, len(members) + 1),
                    "translation": [most_frequent(translations[rows]) for rows in members],
                    "links": plan.counts[word_id],
                    "encoded": [len(rows) for rows in members],
                }
            )
            parts.append(Pairs(table, anchor_means(x, senses), anchor_means(y, senses)))
    return concatenate(parts)


def _target_vectors(text: EncodedText, sentences: np.ndarray, options: AnchorOptions) -> Vectors:
    """Average each word over these sentences, if the whole text has it `min_count` times."""
    text.encode(sentences)
    ids = text.words.ids
    counts = usable_counts(text)
    is_chosen = np.isin(np.arange(len(text.words)), sentences)
    in_chosen_sentence = np.repeat(is_chosen, text.words.lengths)
    is_frequent = counts[ids] >= options.min_count
    tokens = np.flatnonzero(text.usable & in_chosen_sentence & is_frequent)
    tokens = tokens[cap_occurrences(ids[tokens], options.max_count, options.seed)]

    word_ids, groups = np.unique(ids[tokens], return_inverse=True)
    means = text.means(tokens, groups, len(word_ids))
    by_count = np.argsort(-counts[word_ids], kind="stable")
    words = [text.words.vocabulary[word_id] for word_id in word_ids[by_count]]
    return Vectors(words, means[by_count])
