"""Rerank a lexicon with a mapping, which adds senses, context, and guesses beyond the text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from isolingua.errors import InputError, warn
from isolingua.lexicon.entries import COLUMNS
from isolingua.lexicon.headwords import base_form, lookup_key
from isolingua.lexicon.tagging import TaggedText
from isolingua.spaces.context import in_context
from isolingua.spaces.refitting import refit_without
from isolingua.spaces.space_map import SpaceMap

MAPPING_COLUMNS = [
    "word",
    "sense",
    "translation",
    "rank",
    "confidence",
    "links",
    "score",
    "word_links",
    "encoded",
    *COLUMNS[COLUMNS.index("word_written") :],
]
# A bonus greater than any difference of CSLS scores. It puts the attested translations first, so
# that one search gives their scores as well as the nearest words.
_ATTESTED_BONUS = 10.0


def _lookup_keys(words: Iterable[str], text: TaggedText) -> list[str]:
    """Convert the mapping's words to the lexicon's keys."""
    return [lookup_key(word, text.language) for word in words]


@dataclass(frozen=True, eq=False)
class VectorReranker:
    """Ranks a word's attested translations together with its nearest target words.

    Attributes:
        mapping: The map from the source's vectors to the target's.
        attested: The text's own entries, with all their linked translations and `word_links`.
        source, target: The tagged text of each language.
        link_weight: The weight of a translation's share of the links beside its CSLS.
    """

    mapping: SpaceMap
    attested: pd.DataFrame
    source: TaggedText
    target: TaggedText
    link_weight: float

    @cached_property
    def attested_words(self) -> frozenset[str]:
        """Return the words and terms that have an entry from the text."""
        return frozenset(self.attested["word"])

    @cached_property
    def _index_columns(self) -> dict[str, int]:
        """Map each target key to its column in the mapping's index."""
        keys = _lookup_keys(self.mapping.index().words, self.target)
        return {key: column for column, key in enumerate(keys)}

    def mapping_without(self, words: Iterable[str]) -> SpaceMap:
        """Return the mapping, fitted again without these test words if any was in its fit."""
        keys = list(self.mapping.anchors.word_rules("source").keys(words))
        if self.mapping.fitted.isdisjoint(keys):
            return self.mapping
        try:
            return refit_without(self.mapping, keys)
        except InputError as error:
            raise InputError(
                f"the mapping was fitted on test words, and cannot be fitted again without them: "
                f"{error}. Fit it with exclude=test"
            ) from None

    def _search(self, x: np.ndarray, attested: pd.DataFrame, top: int) -> pd.DataFrame:
        """Return the CSLS of each query's attested translations and of its nearest words."""
        index = self.mapping.index()
        columns = attested["translation"].map(self._index_columns).dropna().astype(int)
        rows = attested["query"][columns.index]
        bonuses = np.full(len(rows), _ATTESTED_BONUS)
        bonus = csr_array((bonuses, (rows, columns)), (len(x), len(index.words)))
        most_attested = int(np.bincount(rows, minlength=1).max())
        words, scores = index.search(self.mapping.map_source(x), top + most_attested, bonus)

        found = pd.DataFrame({"query": np.repeat(np.arange(len(x)), words.shape[1])})
        found["translation"] = _lookup_keys(words.ravel(), self.target)
        found["score"] = scores.ravel()
        found["score"] -= np.where(found["score"] > _ATTESTED_BONUS / 2, _ATTESTED_BONUS, 0)
        return found.drop_duplicates(["query", "translation"])

    def _find_candidates(self, queries: pd.DataFrame, x: np.ndarray, top: int) -> pd.DataFrame:
        """Return a full row for each query's attested translations and nearest words."""
        words = queries[["word"]].reset_index(names="query")
        attested = words.merge(self.attested[["word", "translation"]], on="word")
        rows = attested[["query", "translation"]].merge(self._search(x, attested, top), how="outer")
        # A phrase or a rare word has no vector. It counts as the farthest of those that were found.
        rows["score"] = rows["score"].fillna(rows.groupby("query")["score"].transform("min"))
        rows = rows.join(queries, on="query")
        return self._fill_guesses(rows.merge(self.attested, how="left", on=["word", "translation"]))

    def _fill_guesses(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Fill in the columns of the rows that the text has no entry for."""
        rows = rows.assign(attested=rows["attested"].notna())
        by_word = self.attested.drop_duplicates("word").set_index("word")
        for column in ("word_links", "kind"):
            rows[column] = rows[column].fillna(rows["word"].map(by_word[column]))
        for column, text in (("word", self.source), ("translation", self.target)):
            keys = rows.loc[~rows["attested"], column]
            written = keys.map(text.usual_forms).fillna(keys)
            bases = [base_form(word, text.language) for word in written]
            counts = pd.Series(text.counts, text.keys.vocabulary)
            rows.loc[keys.index, f"{column}_written"] = written
            rows.loc[keys.index, f"{column}_base"] = pd.Series(bases, keys.index, str)
            rows.loc[keys.index, f"{column}_count"] = keys.map(counts)
        count_columns = ["links", "word_links", "word_count", "translation_count"]
        rows[count_columns] = rows[count_columns].fillna(0).astype(int)
        defaults = {"confidence": 0.0, "kind": "word", "example_source": "", "example_target": ""}
        return rows.fillna(defaults)

    def _rank(self, rows: pd.DataFrame, top: int) -> pd.DataFrame:
        """Rank by CSLS plus the weighted `share` of the links, with `pinned` rows first."""
        rows = rows.assign(score=rows["score"] + self.link_weight * rows["share"])
        rows["pinned"] &= self.link_weight > 0
        rows = rows.sort_values(["query", "pinned", "score"], ascending=[True, False, False])
        rows["rank"] = rows.groupby("query").cumcount() + 1
        return rows.loc[rows["rank"] <= top, MAPPING_COLUMNS]

    def _translate_senses(self, top: int) -> pd.DataFrame:
        """Return the entries of each sense of the text's words that have an anchor."""
        anchors = self.mapping.pairs
        words = pd.Series(_lookup_keys(anchors.table["word"], self.source))
        is_repeated = anchors.table.assign(word=words).duplicated(["word", "sense"])
        in_text = (words.isin(self.attested["word"]) & ~is_repeated).to_numpy()
        if not in_text.any():
            if len(self.attested):
                warn("the mapping has an anchor for none of these words; is it the right one?")
            return pd.DataFrame()
        senses = anchors[in_text]
        queries = senses.table[["sense", "encoded"]].assign(word=words[in_text].to_numpy())
        queries["sense_link"] = _lookup_keys(senses.table["translation"], self.target)
        queries["is_split"] = queries.duplicated("word", keep=False)
        rows = self._find_candidates(queries, senses.x, top)

        # A word's links would pull all its senses to one answer, so a sense uses only its own link.
        is_sense_link = rows["translation"] == rows["sense_link"]
        share = rows["links"] / rows["word_links"].clip(lower=1)
        share = share.mask(rows["is_split"], is_sense_link.astype(float))
        is_first_choice = (rows["rank"] == 1) & (rows["links"] > 0)
        pinned = is_first_choice.mask(rows["is_split"], is_sense_link & rows["attested"])
        return self._rank(rows.assign(share=share, pinned=pinned), top)

    def build_table(self, top: int) -> pd.DataFrame:
        """Return the entries of all the text's words. One with no anchor keeps its own ranking."""
        senses = self._translate_senses(top)
        others = self.attested[self.attested["rank"] <= top]
        if len(senses):
            others = others[~others["word"].isin(senses["word"])]
        others = others.assign(sense=1, score=np.nan, encoded=0)[MAPPING_COLUMNS]
        table = pd.concat([senses, others]) if len(senses) else others
        order = ["word_count", "word", "sense", "rank"]
        return table.sort_values(order, ascending=[False, True, True, True], ignore_index=True)

    def _translate_vectors(self, key: str, x: np.ndarray, encoded: int, top: int) -> pd.DataFrame:
        """Translate each of a word's vectors. All its linked translations get the same bonus."""
        queries = pd.DataFrame({"word": key, "sense": np.arange(len(x)) + 1, "encoded": encoded})
        rows = self._find_candidates(queries, x, top)
        is_linked = rows["links"] > 0
        return self._rank(rows.assign(share=is_linked.astype(float), pinned=False), top)

    def translate_in_context(
        self, word: str, key: str, sentences: list[str], top: int
    ) -> pd.DataFrame:
        """Translate the mean of the word's vectors in these sentences."""
        x = in_context(self.mapping.source_encoder, [word] * len(sentences), sentences)
        return self._translate_vectors(key, x.mean(axis=0, keepdims=True), len(sentences), top)

    def translate_unseen(self, word: str, key: str, top: int) -> pd.DataFrame:
        """Translate a word that the text lacks: by its anchor, or else by encoding it alone."""
        anchors = self.mapping.pairs
        x = anchors.x[anchors.table["word"] == key]
        if len(x):
            return self._translate_vectors(key, x, 0, top)
        has_encoder = "encoder_keys" in self.mapping.anchors.settings
        if has_encoder and any(map(str.isalpha, word)):
            return self.translate_in_context(word, key, [word], top)
        return pd.DataFrame(columns=MAPPING_COLUMNS)
