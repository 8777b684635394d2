"""Bilingual dictionary induction: score a mapping's translations against a dictionary."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from isolingua.compute.cache import digest
from isolingua.errors import InputError, InputWarning
from isolingua.intervals import wilson
from isolingua.spaces.mapping import SpaceMap
from isolingua.spaces.ranking import ranked
from isolingua.text.dictionary import as_dictionary
from isolingua.text.words import word_key


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Scores in percent, all on the same queries.

    Attributes:
        p1, p5: How often a right translation is first, or among the first five distinct words.
        low, high: The 95% Wilson interval of `p1`.
        control: P@1 of the word's most frequent link, which needs no vectors.
        copy: P@1 of answering with the source word itself.
        coverage: The queries as a share of the dictionary's words.
        details: A row a query: `answer`, `hit`, `hit5`, `link`, `link_hit`, `copy_hit`, `links`.
    """

    p1: float
    low: float
    high: float
    p5: float
    control: float
    copy: float
    queries: int
    coverage: float
    candidates: int
    protocol: str
    signature: str
    details: pd.DataFrame = field(repr=False)

    def __repr__(self) -> str:
        return (
            f"P@1 {self.p1:.1f} (95%: {self.low:.1f} to {self.high:.1f}), P@5 {self.p5:.1f}; "
            f"most frequent link {self.control:.1f}\n"
            f"{self.queries:,} queries ({self.coverage:.1f}% of the dictionary) among "
            f"{self.candidates:,} {self.protocol} candidates\n{self.signature}"
        )

    def row(self) -> dict[str, Any]:
        """The scores as one row of a table."""
        return {name: value for name, value in vars(self).items() if name != "details"}

    def systems(self) -> pd.DataFrame:
        """P@1 with its interval for the map and for the two controls."""
        hits = {"map": "hit", "most frequent link": "link_hit", "copy the word": "copy_hit"}
        rows = [{"system": name} | precision(self.details[column]) for name, column in hits.items()]
        return pd.DataFrame(rows)

    def results(self) -> list[dict[str, Any]]:
        """The scores as tidy rows, one a metric."""
        shared = {"n": self.queries, "protocol": self.protocol, "signature": self.signature}
        names = ("p1", "p5", "control", "copy", "coverage")
        rows = [{"metric": name, "value": getattr(self, name)} | shared for name in names]
        return [rows[0] | {"low": self.low, "high": self.high}, *rows[1:]]


def precision(hits: Any) -> dict[str, float]:
    """`p1` in percent, its 95% interval from `low` to `high`, and `n`."""
    right, n = int(np.sum(hits)), len(hits)
    low, high = wilson(right, n)
    return {"p1": 100 * right / n if n else np.nan, "low": 100 * low, "high": 100 * high, "n": n}


def evaluate(
    mapping: SpaceMap,
    test: Mapping,
    *,
    protocol: str = "linked",
    retrieval: str = "csls",
    k: int = 10,
    link_weight: float = 0,
    queries: Iterable[str] | None = None,
) -> Evaluation:
    """Translate the test words, and count the right answers. Warns if any was in the fit.

    Args:
        protocol: The candidates. `linked`, the paper's: for each source anchor, the mean of the
            vectors linked to it, named by its most frequent link. `independent`: each target
            word's own mean. `disjoint`: the same from other sentences than the source vectors',
            for anchors built with `disjoint=True`.
        retrieval: `csls`, or `nn` for the plain cosine.
        k: The neighbours of CSLS.
        link_weight: Add this times the share of the word's links that go to a candidate.
        queries: Score exactly these words; one that has no anchor counts as wrong. By default
            the queries are the test words with an anchor and a right answer among the candidates.
    """
    gold, index = as_dictionary(test), mapping.index(protocol, retrieval, k)
    anchored = set(mapping.pairs.table["word"])
    if queries is None:
        words = [w for w in gold if w in anchored and gold[w] & index.numbers.keys()]
    else:
        words = list(dict.fromkeys(map(word_key, queries)))
    if strangers := [word for word in words if word not in gold]:
        raise InputError(f"the query {strangers[0]!r} is not in the test dictionary")
    if not (known := [word for word in words if word in anchored]):
        raise InputError(
            f"none of the {len(gold):,} test words has an anchor and a translation among the "
            "candidates; check that the dictionary runs from the source language to the target"
        )
    if leaked := mapping.fitted.intersection(words):
        warnings.warn(
            f"{len(leaked):,} of the {len(words):,} queries were in the fit, which inflates the "
            "score; use fit_mapping(..., exclude=test)",
            InputWarning,
            stacklevel=2,
        )

    rows = mapping.pairs.table
    main = mapping.pairs[rows["word"].isin(known) & (rows["sense"] == 1)]
    found, _ = ranked(mapping, index, main, 5, link_weight)
    answers = dict(zip(main.table["word"], found.tolist(), strict=True))
    table = mapping.anchors.words.table.set_index("word").reindex(words)
    details = pd.DataFrame(
        {
            "answer": [answers.get(word, [""])[0] for word in words],
            "hit": [not gold[word].isdisjoint(answers.get(word, [])[:1]) for word in words],
            "hit5": [not gold[word].isdisjoint(answers.get(word, [])) for word in words],
            "link": table["translation"].fillna(""),
            "link_hit": [link in gold[word] for word, link in table["translation"].items()],
            "copy_hit": [word in gold[word] for word in words],
            "links": table["links"].fillna(0).astype(int),
        }
    )
    p1, p5, control, copy = (100 * details[["hit", "hit5", "link_hit", "copy_hit"]].mean()).tolist()
    _, low, high, _ = precision(details["hit"]).values()
    search = f"csls{k}" if retrieval == "csls" else "nn"
    search += f"+{link_weight:g}links" if link_weight else ""
    asked = digest([(word, sorted(gold[word])) for word in sorted(words)])[:6]
    signature = f"{protocol}|{search}|{_signature(mapping)}|queries:{asked}"
    counts = len(words), 100 * len(words) / len(gold), len(index.words)
    return Evaluation(p1, low, high, p5, control, copy, *counts, protocol, signature, details)


def _signature(mapping: SpaceMap) -> str:
    fit, built = mapping.settings, mapping.anchors.settings
    models = (built[f"{side}_model"].partition("@")[0] for side in ("source", "target"))
    # The digest stands for the data, the model revisions and the remaining options.
    options = {name: value for name, value in built.items() if not name.endswith("_model")}
    return "|".join(
        [
            fit["method"] + (f":{fit['strength']:g}" if fit["method"] != "procrustes" else ""),
            fit["level"],
            f"norm:{fit['iterations']}",
            f"fit:{'dictionary' if fit['seeded'] else 'all'}:{len(mapping.fitted)}",
            "+".join(Path(model).name for model in models),
            "pooled" if built["subwords"] else "whole",
            f"quota:{built['quota']}",
            f"anchors:{digest(options, mapping.anchors.words.table.to_dict('list'))[:6]}",
        ]
    )
