"""What a mapping adds to a lexicon: senses, words in context, and guesses beyond the text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from isolingua.errors import warn
from isolingua.lexicon.entries import COLUMNS
from isolingua.lexicon.forms import base_form, key_of
from isolingua.lexicon.side import Side
from isolingua.spaces.context import in_context
from isolingua.spaces.space_map import SpaceMap

MAPPING_COLUMNS = [*COLUMNS[:1], "sense", *COLUMNS[1:5], "score", "word_links", "encoded"]
MAPPING_COLUMNS += COLUMNS[5:]
_LIFT = 10.0  # more than two CSLS scores differ by


@dataclass(frozen=True, eq=False)
class VectorRanking:
    """Ranks a word's attested translations together with its nearest target words.

    Attributes:
        attested: The text's own entries, with all their linked translations and `word_links`.
    """

    mapping: SpaceMap
    attested: pd.DataFrame
    source: Side
    target: Side
    link_weight: float

    @cached_property
    def words(self) -> frozenset[str]:
        """The words and terms that the text answers for."""
        return frozenset(self.attested["word"])

    def _keys(self, words: Iterable[str], side: Side) -> list[str]:
        return [key_of(word, side.language) for word in words]

    @cached_property
    def _target_keys(self) -> dict[str, int]:
        """Each translation's column in the mapping's index."""
        keys = self._keys(self.mapping.index().words, self.target)
        return {key: column for column, key in enumerate(keys)}

    def _search(self, x: np.ndarray, top: int, bonus: csr_array | None = None) -> pd.DataFrame:
        words, scores = self.mapping.index().search(self.mapping.map_source(x), top, bonus)
        found = pd.DataFrame({"query": np.repeat(np.arange(len(x)), words.shape[1])})
        found["translation"] = self._keys(words.ravel(), self.target)
        found["score"] = scores.ravel()
        return found

    def _candidates(self, queries: pd.DataFrame, x: np.ndarray, top: int) -> pd.DataFrame:
        """Each query's attested translations and its nearest words, with their CSLS."""
        words = queries[["word"]].reset_index(names="query")
        attested = words.merge(self.attested[["word", "translation"]], on="word")
        columns = attested["translation"].map(self._target_keys).dropna().astype(int)
        rows = attested["query"][columns.index]
        # Lifting the attested words above all others makes one search give their scores too.
        shape = (len(x), len(self.mapping.index().words))
        lift = csr_array((np.full(len(rows), _LIFT), (rows, columns)), shape)
        most_attested = int(np.bincount(rows, minlength=1).max())
        found = self._search(x, top + most_attested, lift)
        found["score"] -= np.where(found["score"] > _LIFT / 2, _LIFT, 0)
        found = found.drop_duplicates(["query", "translation"])
        both = attested[["query", "translation"]].merge(found, how="outer")
        # A phrase or a rare word has no vector. It counts as the farthest of those that were found.
        both["score"] = both["score"].fillna(both.groupby("query")["score"].transform("min"))
        both = both.join(queries, on="query")
        return both.merge(self.attested, how="left", on=["word", "translation"])

    def _completed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Fill in the rows of guesses, which the text has no entry for."""
        rows = rows.assign(attested=rows["attested"].notna())
        of_words = self.attested.drop_duplicates("word").set_index("word")
        for column in ("word_links", "kind"):
            rows[column] = rows[column].fillna(rows["word"].map(of_words[column]))
        for column, side in (("word", self.source), ("translation", self.target)):
            keys = rows.loc[~rows["attested"], column]
            written = keys.map(side.usual_forms).fillna(keys)
            bases = [base_form(word, side.language) for word in written]
            counts = pd.Series(side.counts, side.keys.vocabulary)
            rows.loc[keys.index, f"{column}_written"] = written
            rows.loc[keys.index, f"{column}_base"] = pd.Series(bases, keys.index, str)
            rows.loc[keys.index, f"{column}_count"] = keys.map(counts)
        counted = ["links", "word_links", "word_count", "translation_count"]
        rows[counted] = rows[counted].fillna(0).astype(int)
        blank = {"confidence": 0.0, "kind": "word", "example_source": "", "example_target": ""}
        return rows.fillna(blank)

    def _ranked(self, rows: pd.DataFrame, top: int) -> pd.DataFrame:
        """Rank by the CSLS and the `share` of the links, with the `trusted` rows first."""
        rows = rows.assign(score=rows["score"] + self.link_weight * rows["share"])
        rows["trusted"] &= self.link_weight > 0
        rows = rows.sort_values(["query", "trusted", "score"], ascending=[True, False, False])
        rows["rank"] = rows.groupby("query").cumcount() + 1
        return rows.loc[rows["rank"] <= top, MAPPING_COLUMNS]

    def _of_senses(self, top: int) -> pd.DataFrame:
        pairs = self.mapping.pairs
        words = pd.Series(self._keys(pairs.table["word"], self.source))
        is_repeated = pairs.table.assign(word=words).duplicated(["word", "sense"])
        in_text = (words.isin(self.attested["word"]) & ~is_repeated).to_numpy()
        if not in_text.any():
            if len(self.attested):
                warn("the mapping has an anchor for none of these words; is it the right one?")
            return pd.DataFrame()
        senses = pairs[in_text]
        queries = senses.table[["sense", "encoded"]].assign(word=words[in_text].to_numpy())
        queries["sense_link"] = self._keys(senses.table["translation"], self.target)
        queries["is_split"] = queries.duplicated("word", keep=False)
        rows = self._completed(self._candidates(queries, senses.x, top))

        # The links of a split word would pull all its senses to one answer.
        is_sense_link = rows["translation"] == rows["sense_link"]
        share = rows["links"] / rows["word_links"].clip(lower=1)
        share = share.mask(rows["is_split"], is_sense_link.astype(float))
        is_first = (rows["rank"] == 1) & (rows["links"] > 0)
        trusted = is_first.mask(rows["is_split"], is_sense_link & rows["attested"])
        return self._ranked(rows.assign(share=share, trusted=trusted), top)

    def table(self, top: int) -> pd.DataFrame:
        """The entries of all the text's words. Those without an anchor keep the text's ranking."""
        senses = self._of_senses(top)
        others = self.attested[self.attested["rank"] <= top]
        if len(senses):
            others = others[~others["word"].isin(senses["word"])]
        others = others.assign(sense=1, score=np.nan, encoded=0)[MAPPING_COLUMNS]
        table = pd.concat([senses, others]) if len(senses) else others
        order = ["word_count", "word", "sense", "rank"]
        return table.sort_values(order, ascending=[False, True, True, True], ignore_index=True)

    def _of_vector(self, key: str, x: np.ndarray, encoded: int, top: int) -> pd.DataFrame:
        """The vector chooses among the attested translations, however often each was linked."""
        queries = pd.DataFrame({"word": key, "sense": np.arange(len(x)) + 1, "encoded": encoded})
        rows = self._completed(self._candidates(queries, x, top))
        is_linked = rows["links"] > 0
        return self._ranked(rows.assign(share=is_linked.astype(float), trusted=False), top)

    def in_context(self, word: str, key: str, sentences: list[str], top: int) -> pd.DataFrame:
        x = in_context(self.mapping.source_encoder, [word] * len(sentences), sentences)
        return self._of_vector(key, x.mean(axis=0, keepdims=True), len(sentences), top)

    def outside_text(self, word: str, key: str, top: int) -> pd.DataFrame:
        """Guesses for a word that the text lacks: by its anchor, or else by encoding it alone."""
        pairs = self.mapping.pairs
        x = pairs.x[pairs.table["word"] == key]
        if len(x):
            return self._of_vector(key, x, 0, top)
        has_encoder = "encoder_keys" in self.mapping.anchors.settings
        if has_encoder and any(map(str.isalpha, word)):
            return self.in_context(word, key, [word], top)
        return pd.DataFrame(columns=MAPPING_COLUMNS)
