"""Bilingual dictionary induction: score a mapping's translations against a dictionary."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from isolingua.arguments import as_strings, type_checked
from isolingua.compute.cache import digest
from isolingua.errors import InputError
from isolingua.methods.csls import NEIGHBOURS
from isolingua.methods.intervals import wilson_interval
from isolingua.spaces.direction import require_direction
from isolingua.spaces.link_shares import link_bonus, sense_shares
from isolingua.spaces.refitting import refit_without
from isolingua.spaces.retrieval import Index
from isolingua.spaces.signature import mapping_signature
from isolingua.spaces.space_map import SpaceMap
from isolingua.spaces.word_rules import keyed_dictionary

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Gold = dict[str, frozenset[str]]
_HIT_COLUMNS = {"map": "hit", "most frequent link": "link_hit", "copy the word": "copy_hit"}
_NOT_IN_ROW = ("details", "refitted", "leaked", "underdetermined")


class _DefaultProtocol(str):
    """The default `linked`, which yields to `independent` where there are no links to use."""


_LINKED_IF_POSSIBLE = _DefaultProtocol("linked")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The scores of a mapping on a test dictionary, in percent and all on the same queries.

    Attributes:
        p1, p5: How often a right translation is first, or among the first five distinct words.
        low, high: The 95% Wilson interval of `p1`.
        control: P@1 of the word's most frequent link, which needs no vectors. A mapping from
            `map_vectors` has no links: this is then NaN, and is left out of every table.
        copy: P@1 of answering with the source word itself.
        queries: The number of words that were scored.
        coverage: The queries, in percent of the dictionary's words.
        candidates: The number of target words that were searched.
        protocol: Which candidates those were; see `evaluate`.
        signature: One line that records the settings and the data behind the scores.
        details: A row a query: `answer`, `hit`, `hit5`, `link`, `link_hit`, `copy_hit`, `links`.
        refitted: Whether the map was fitted again, because queries were in its fit.
        leaked: The number of queries that were in the scored map's fit; 0 but for `allow_fitted`.
        underdetermined: Whether the scored map had fewer seed words than dimensions.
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
    refitted: bool = False
    leaked: int = 0
    underdetermined: bool = False

    @property
    def _has_control(self) -> bool:
        return not np.isnan(self.control)

    def __repr__(self) -> str:
        control = f"copy the word {self.copy:.1f}"
        if self._has_control:
            control = f"most frequent link {self.control:.1f}"
        lines = [
            f"P@1 {self.p1:.1f} (95%: {self.low:.1f} to {self.high:.1f}), P@5 {self.p5:.1f}; "
            f"{control}",
            f"{self.queries:,} queries ({self.coverage:.1f}% of the dictionary) among "
            f"{self.candidates:,} {self.protocol} candidates",
        ]
        if self.refitted:
            lines.append("Test words were in the fit, so the map was fitted again without them")
        if self.leaked:
            lines.append(f"{self.leaked:,} of the queries were in the fit, which inflates P@1")
        if self.underdetermined:
            lines.append("The map is underdetermined: it had fewer seed words than dimensions")
        return "\n".join([*lines, self.signature])

    def row(self) -> dict[str, float | str]:
        """Collect the scores as one row of a table.

        Returns:
            The attributes from `p1` to `signature`, by name.
        """
        row = {name: value for name, value in vars(self).items() if name not in _NOT_IN_ROW}
        if not self._has_control:
            del row["control"]
        return row

    def systems(self) -> pd.DataFrame:
        """Compare the map with the controls that need no vectors.

        Returns:
            A row for each `system`: its `p1` in percent, the 95% interval `low` to `high`, and the
            number of queries `n`.
        """
        rows = []
        for system, column in _HIT_COLUMNS.items():
            if column in self.details:
                rows.append({"system": system} | precision(self.details[column]))
        return pd.DataFrame(rows)

    def results(self) -> list[dict[str, float | str]]:
        """List the scores in long form, with a row for each metric."""
        rows = []
        for metric in ("p1", "p5", "control", "copy", "coverage"):
            if metric == "control" and not self._has_control:
                continue
            row = {
                "metric": metric,
                "value": getattr(self, metric),
                "n": self.queries,
                "protocol": self.protocol,
                "signature": self.signature,
            }
            if metric == "p1":
                row["low"] = self.low
                row["high"] = self.high
            rows.append(row)
        return rows


def precision(hits: "ArrayLike") -> dict[str, float]:
    """Compute precision at 1, with its confidence interval.

    Args:
        hits: For each query, whether the answer was right.

    Returns:
        `p1` in percent, its 95% Wilson interval from `low` to `high`, and `n`, the queries.

    Example:
        >>> score = il.precision([True] * 15 + [False] * 5)
        >>> score["p1"], round(score["low"]), round(score["high"]), score["n"]
        (75.0, 53, 89, 20)
    """
    values = np.asarray(hits, dtype=object)
    if values.ndim != 1 or not all(_is_hit_or_miss(value) for value in values):
        raise InputError("precision(): `hits` must be a list with True or False for each query")
    right = int(values.astype(bool).sum())
    n = len(values)
    low, high = wilson_interval(right, n)
    return {"p1": 100 * right / n if n else np.nan, "low": 100 * low, "high": 100 * high, "n": n}


def _is_hit_or_miss(value: object) -> bool:
    return isinstance(value, int | float | np.bool_ | np.number) and value in (0, 1)


@type_checked
def evaluate(
    mapping: SpaceMap,
    test: Mapping[str, Iterable[str]],
    *,
    protocol: str | None = _LINKED_IF_POSSIBLE,
    retrieval: str = "csls",
    k: int = NEIGHBOURS,
    link_weight: float | None = 0,
    queries: Iterable[str] | None = None,
    allow_fitted: bool = False,
) -> Evaluation:
    """Score a mapping on bilingual dictionary induction, by translating the test words.

    No query is scored by a map that was fitted on it. If any was in the fit, the map is fitted
    again as with `exclude=test`, and the result says so; `mapping` itself does not change. A fit
    that cannot be repeated is refused, and so is a dictionary that runs in the wrong direction.

    Args:
        mapping: From `fit_mapping`, `map_vectors` or `load_mapping`.
        test: Each source word's right translations, as from `read_dictionary`.
        protocol: The candidates. `linked`, the paper's: for each source anchor, the mean of the
            vectors linked to it, named by its most frequent link. `independent`: each target
            word's own mean. `disjoint`: the same from other sentences than the source vectors',
            for anchors built with `disjoint=True`. A mapping from `map_vectors` has only
            `independent`, which is then the default: all the target's words, as in MUSE.
        retrieval: `csls`, or `nn` for the plain cosine.
        k: The neighbours of CSLS.
        link_weight: Add this times the share of the word's links that go to a candidate.
        queries: Score exactly these words; one that has no anchor counts as wrong. By default
            the queries are the test words with an anchor and a right answer among the candidates.
        allow_fitted: Score the map as it is, even on words that it was fitted on. The signature
            then counts them, as `leaked:N`.

    Returns:
        P@1 and P@5 in percent, with the controls, the coverage and a signature.

    Example:
        >>> x = np.random.default_rng(0).normal(size=(200, 8))
        >>> source = il.Vectors([f"en{row}" for row in range(200)], x)
        >>> target = il.Vectors([f"de{row}" for row in range(200)], -x)
        >>> seeds = {f"en{row}": f"de{row}" for row in range(150)}
        >>> test = {"en198": "de198", "en199": "de199", "unknown": "de0"}
        >>> result = il.evaluate(il.map_vectors(source, target, seeds, exclude=test), test)
        >>> result.p1, result.row()["queries"], round(result.coverage)
        (100.0, 2, 67)
        >>> result.systems()[["system", "p1"]].values.tolist()
        [['map', 100.0], ['copy the word', 0.0]]
    """
    anchors = mapping.anchors
    if not protocol or (protocol is _LINKED_IF_POSSIBLE and not anchors.has_links):
        protocol = mapping.default_protocol
    protocol = str(protocol)
    if link_weight:
        anchors.require_links("link_weight")
    index = mapping.index(protocol, retrieval, k)
    gold = keyed_dictionary(test, anchors.word_rules("source"), anchors.word_rules("target"))
    require_direction(test, anchors)
    words = _choose_queries(mapping, index, gold, queries)
    refitted = not allow_fitted and not mapping.fitted.isdisjoint(words)
    if refitted:
        mapping = _without_test_words(mapping, gold)
        index = mapping.index(protocol, retrieval, k)
    leaked = len(mapping.fitted.intersection(words))

    details = _score_queries(mapping, index, gold, words, link_weight or 0)
    percent = 100 * details[["hit", "hit5", "link_hit", "copy_hit"]].mean()
    if not anchors.has_links:
        details = details.drop(columns=["link", "link_hit", "links"])
    interval = precision(details["hit"])
    search = f"csls{k}" if retrieval == "csls" else "nn"
    if link_weight:
        search += f"+{link_weight:g}links"
    queries_digest = digest([(word, sorted(gold[word])) for word in sorted(words)])
    signature = f"{protocol}|{search}|{mapping_signature(mapping)}|queries:{queries_digest[:6]}"
    if leaked:
        signature += f"|leaked:{leaked}"
    return Evaluation(
        p1=float(percent["hit"]),
        low=interval["low"],
        high=interval["high"],
        p5=float(percent["hit5"]),
        control=float(percent["link_hit"]) if anchors.has_links else np.nan,
        copy=float(percent["copy_hit"]),
        queries=len(words),
        coverage=100 * len(words) / len(gold),
        candidates=len(index.words),
        protocol=protocol,
        signature=signature,
        details=details,
        refitted=refitted,
        leaked=leaked,
        underdetermined=mapping.underdetermined,
    )


def _without_test_words(mapping: SpaceMap, gold: Gold) -> SpaceMap:
    """Fit the mapping again without the test words, or refuse with the ways out."""
    try:
        return refit_without(mapping, gold)
    except InputError as error:
        raise InputError(
            f"{len(mapping.fitted.intersection(gold)):,} test words were in the fit, and the map "
            f"cannot be fitted again without them: {error}. Fit it on other words, with "
            "exclude=test; or, to score it on its own training words, set allow_fitted=True"
        ) from None


def _choose_queries(
    mapping: SpaceMap, index: Index, gold: Gold, queries: Iterable[str] | None
) -> list[str]:
    """Choose the words to score."""
    anchored = set(mapping.pairs.table["word"].tolist())
    if queries is None:
        candidates = index.columns.keys()
        words = [word for word in gold if word in anchored and gold[word] & candidates]
    else:
        keys = mapping.anchors.word_rules("source").keys(as_strings("queries", queries))
        words = list(dict.fromkeys(keys))
    for word in words:
        if word not in gold:
            raise InputError(f"the query {word!r} is not in the test dictionary; leave it out")
    if anchored.isdisjoint(words):
        raise InputError(
            f"none of the {len(gold):,} test words has an anchor and a translation among the "
            "candidates; check that the dictionary runs from the source language to the target"
        )
    return words


def _score_queries(
    mapping: SpaceMap, index: Index, gold: Gold, words: list[str], link_weight: float
) -> pd.DataFrame:
    """Translate each query by its most frequent sense, and mark the answers right or wrong."""
    senses = mapping.pairs.table
    main_senses = mapping.pairs[senses["word"].isin(words) & (senses["sense"] == 1)]
    bonus = None
    if link_weight:
        shares = sense_shares(mapping.anchors.link_counts, main_senses.table, senses)
        bonus = link_bonus(shares, len(main_senses), index, link_weight)
    translations, _ = index.search(mapping.map_source(main_senses.x), top=5, bonus=bonus)
    answers: dict[str, list[str]] = {word: [] for word in words}
    answers.update(zip(main_senses.table["word"], translations.tolist(), strict=True))
    anchor_rows = mapping.anchors.words.table.set_index("word").reindex(words)
    most_frequent_link = anchor_rows["translation"]
    return pd.DataFrame(
        {
            "answer": [answers[word][0] if answers[word] else "" for word in words],
            "hit": [not gold[word].isdisjoint(answers[word][:1]) for word in words],
            "hit5": [not gold[word].isdisjoint(answers[word]) for word in words],
            "link": most_frequent_link.fillna(""),
            "link_hit": [link in gold[word] for word, link in most_frequent_link.items()],
            "copy_hit": [word in gold[word] for word in words],
            "links": anchor_rows["links"].fillna(0).astype(int),
        }
    )
