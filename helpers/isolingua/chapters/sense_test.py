"""Translate ambiguous words in held-out sentences: by sense, by a map, and by link counts."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from isolingua.chapters.pair import LanguagePair
from isolingua.datasets.senses import held_out_senses
from isolingua.errors import InputError
from isolingua.methods.senses import most_frequent
from isolingua.spaces.context import in_context
from isolingua.spaces.mapping import fit_mapping
from isolingua.spaces.plan import Plan
from isolingua.spaces.senses import SENSE_METHODS
from isolingua.spaces.word_rules import rules_of

MOST_OCCURRENCES = 100  # of one word; it bounds the cost of encoding
FEWEST_TO_CLUSTER = 11  # a word with ten occurrences or fewer keeps one sense
INFLECTION_LETTERS = 2  # the test lists base forms, and German endings are this short


def is_listed(answer: str, listed: str) -> bool:
    """Return whether the answer is one of the listed words, perhaps with a short ending."""
    return any(
        answer.startswith(word) and len(answer) - len(word) <= INFLECTION_LETTERS
        for word in listed.split()
    )


def by_nearest_sense(
    vectors: np.ndarray, occurrences: np.ndarray, translations: np.ndarray, senses: np.ndarray
) -> np.ndarray:
    """Translate each vector as the sense with the nearest centroid is most often translated."""
    centres = []
    names = []
    for sense in np.unique(senses):
        centres.append(occurrences[senses == sense].mean(axis=0))
        names.append(most_frequent(translations[senses == sense]))
    nearest = cdist(vectors, centres).argmin(axis=1)
    return np.array(names)[nearest]


class SenseTest:
    """A test of word sense disambiguation from English to German, on the `sense_test` data.

    Attributes:
        pair: The pair without those sentences, and with subwords pooled.
    """

    def __init__(self, pair: LanguagePair) -> None:
        if pair.codes != ("en", "de"):
            raise InputError(f"the sense test is for en-de, not {pair.name}")
        self._held_out = held_out_senses(pair.settings.sense_test)
        self.pair = pair.without(self._held_out["en"], "held out").changed(subwords=True)

    @cached_property
    def _plan(self) -> Plan:
        return self.pair.plan(quota="all", max_count=MOST_OCCURRENCES, senses=False)

    @cached_property
    def _links(self) -> pd.DataFrame:
        return self._plan.links_of(self._held_out["word"])

    @cached_property
    def sentences(self) -> pd.DataFrame:
        """The test sentences that hold their word uninflected, where that word has links.

        The columns are the sentence `en`, the `word`, and its `right` translations there.
        """
        rules = rules_of(self._plan.source.words)
        table = self._held_out[self._held_out["word"].isin(self._links["word"])]
        cases = zip(table["word"], table["en"], strict=True)
        has_word = [word in rules.keys(rules.split(sentence)) for word, sentence in cases]
        if not any(has_word):
            raise InputError(
                "no word of the sense test has enough links in the English–German text"
            )
        return table[has_word].reset_index(drop=True)

    @cached_property
    def _vectors(self) -> np.ndarray:
        """Each word's vector in its held-out sentence."""
        encoder = self._plan.source.encoder
        words = self.sentences["word"].tolist()
        sentences = self.sentences["en"].tolist()
        return in_context(encoder, words, sentences, tokenizer=self.pair.tokenizer, language="en")

    @cached_property
    def _map_scores(self) -> pd.DataFrame:
        """The CSLS of each test occurrence with each German word, by a map fitted without it."""
        mapping = fit_mapping(
            self.pair.anchors(senses=True, disjoint=False),
            exclude=self.sentences["word"],
            level="word",
        )
        index = mapping.index("independent")
        return pd.DataFrame(index.scores(mapping.map_source(self._vectors)), columns=index.words)

    def _translate_word(
        self, rows: pd.Index, occurrences: np.ndarray, linked: np.ndarray
    ) -> pd.DataFrame:
        """Return each system's answers for one word's test sentences."""
        answers = pd.DataFrame({"most frequent link": most_frequent(linked)}, index=rows)
        for method, find_senses in SENSE_METHODS.items():
            senses = np.zeros(len(linked), dtype=int)
            if len(linked) >= FEWEST_TO_CLUSTER:
                senses = find_senses(occurrences, linked.tolist(), self.pair.settings.seed)
            answers[method] = by_nearest_sense(self._vectors[rows], occurrences, linked, senses)
            answers[f"split by {method}"] = senses.any()

        scores = self._map_scores.loc[rows]
        candidates = scores.columns.intersection(linked)
        answers["map"] = scores.idxmax(axis=1)
        answers["map, among links"] = scores[candidates].idxmax(axis=1) if len(candidates) else ""
        return answers

    @cached_property
    def answers(self) -> pd.DataFrame:
        """For each sentence, each system's answer, and whether each method has split the word."""
        links = self._links[self._links["word"].isin(self.sentences["word"])]
        vectors = self._plan.vectors(links, "source")
        translations = links["translation"].to_numpy()
        parts = []
        for word, rows in self.sentences.groupby("word"):
            is_word = (links["word"] == word).to_numpy()
            parts.append(self._translate_word(rows.index, vectors[is_word], translations[is_word]))
        return pd.concat(parts).sort_index()

    @cached_property
    def hits(self) -> pd.DataFrame:
        """For each sentence and system, whether the answer is right."""
        hits = {}
        for system in ["most frequent link", *SENSE_METHODS, "map", "map, among links"]:
            cases = zip(self.answers[system], self.sentences["right"], strict=True)
            hits[system] = [is_listed(answer, listed) for answer, listed in cases]
        return pd.DataFrame(hits)

    def table(self) -> pd.DataFrame:
        """Return each system's accuracy in percent: on all words, and on split and unsplit ones."""
        groups = {"all": pd.Series(True, index=self.sentences.index)}
        for method in SENSE_METHODS:
            is_split = self.answers[f"split by {method}"]
            groups[f"split by {method}"] = is_split
            groups[f"not split by {method}"] = ~is_split
        rows = {}
        for name, chosen in groups.items():
            counts = {"words": self.sentences["word"][chosen].nunique(), "n": chosen.sum()}
            accuracy = 100 * self.hits[chosen].mean()
            rows[name] = counts | accuracy.to_dict()
        return pd.DataFrame.from_dict(rows, orient="index")
