"""The `Lexicon` that users hold: look up, filter, reverse, evaluate and save it."""

import reprlib
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from isolingua.arguments import as_strings, require_at_least, require_type, type_checked
from isolingua.errors import InputError, warn
from isolingua.lexicon import entries
from isolingua.lexicon.accuracy import LexiconScore, score_first_choices
from isolingua.lexicon.confidence import explain_best, load_weights
from isolingua.lexicon.edits import settle_edits, text_cells
from isolingua.lexicon.export import save_table
from isolingua.lexicon.headwords import base_form, lookup_key, simplemma_code, term_key
from isolingua.lexicon.inflections import merge_inflections
from isolingua.lexicon.language_pair import language_codes
from isolingua.lexicon.linked_text import LinkedText
from isolingua.lexicon.memory import release_freed_memory
from isolingua.lexicon.word_index import WordIndex
from isolingua.text.dictionary import as_dictionary
from isolingua.text.links import Languages

if TYPE_CHECKING:
    from isolingua.lexicon.reranking import VectorReranker
    from isolingua.spaces.space_map import SpaceMap

# A filter or a merge. A lexicon keeps its own, to apply them to any table that it makes later.
Step = Callable[[pd.DataFrame, Languages], pd.DataFrame]
# A dictionary is in the wrong direction if so many times more of its entries are found here
# backwards than are answered. Names and numbers are both, so a bare majority would not show it.
WRONG_DIRECTION_RATIO = 2


def one_or_many(name: str, values: str | Iterable[str]) -> list[str]:
    """Return one string, or several, as a checked list."""
    return as_strings(name, [values] if isinstance(values, str) else values)


def require_mapping(mapping: "SpaceMap", link_weight: float) -> None:
    """Check a mapping and its weight. `spaces` is slow to import, so it is imported only here."""
    from isolingua.spaces.space_map import SpaceMap

    require_type("`mapping`", mapping, SpaceMap)
    require_at_least("link_weight", link_weight, 0)


def build_table(text: LinkedText, words: Collection[str] | None, top: int) -> pd.DataFrame:
    """Return the entries of these words, or of all, with `top` translations each at most."""
    ranked = entries.rank_candidates(text.score_candidates(words, top), top)
    release_freed_memory()
    return entries.make_entries(ranked, text.source, text.target)


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    """A bilingual lexicon, from `build_lexicon` or `load_lexicon`. Its methods leave it as it is.

    Attributes:
        table: A row for each word and translation, the most frequent words first. `word` and
            `translation` are lower-case keys, `rank` counts from 1, and `confidence` is from 0 to
            1. The reference page on lexicons describes all the columns.
        languages: The tags of the words' language and of the translations', such as `pt-BR`, or
            None for each that is not known.
        left_out: How many of the corpus's pairs were not used, by cause.

    Example:
        >>> lexicon = il.build_lexicon(il.load_corpus(["sample"], "en", "de"))
        >>> lexicon.translate(["house", "water"], top=1)["translation"].tolist()
        ['haus', 'wasser']
        >>> lexicon.reversed().translate("Haus", top=1)["translation"].tolist()
        ['house']
        >>> lexicon.evaluate({"house": "Haus", "zebra": "Zebra"}).accuracy
        50.0
        >>> glossary = lexicon.filter(0.8, function_words=False).by_base_form()
        >>> glossary.save("glossary.tsv")
        >>> "the" in pd.read_csv("glossary.tsv", sep="\\t")["word"].tolist()
        False
    """

    table: pd.DataFrame
    languages: Languages
    left_out: Mapping[str, int] = field(default_factory=dict)
    _text: LinkedText | None = None
    _top: int = 1
    _words: list[str] | None = None
    _reranker: "VectorReranker | None" = None
    _steps: tuple[Step, ...] = ()

    @cached_property
    def _codes(self) -> Languages:
        """Return the languages' codes, which decide the keys and the base forms."""
        if self._text is None:
            return language_codes(self.languages)
        return self._text.source.language, self._text.target.language

    def _require_text(self) -> LinkedText:
        """Return the linked corpus, or refuse a lexicon that has none."""
        if self._text is None:
            raise InputError("this needs the corpus, which a loaded lexicon lacks; build it again")
        return self._text

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        kinds = text_cells(self.table.filter(["word", "kind"]).drop_duplicates("word"), "kind")
        terms = kinds.count("term")
        notes = [f"{len(kinds) - terms:,} words", f"{terms:,} terms", f"{len(self):,} entries"]
        notes += [f"{count:,} pairs left out: {cause}" for cause, count in self.left_out.items()]
        return f"Lexicon({'; '.join(notes)})"

    def _add_steps(self, *steps: Step) -> "Lexicon":
        """Return a lexicon with the steps applied and recorded."""
        table = self.table
        for step in steps:
            table = step(table, self._codes)
        return replace(self, table=table, _steps=(*self._steps, *steps))

    def _apply_steps(self, table: pd.DataFrame) -> pd.DataFrame:
        """Apply this lexicon's filters and merges to another table."""
        return replace(self, table=table)._add_steps(*self._steps).table

    @type_checked
    def filter(
        self,
        min_confidence: float = 0,
        *,
        min_count: int = 1,
        function_words: bool = True,
        numbers: bool = True,
        terms: bool = True,
        top: int | None = None,
    ) -> "Lexicon":
        """Keep only the entries that pass these tests.

        Args:
            min_confidence: The least confidence of an entry, from 0 to 1.
            min_count: The fewest occurrences of a word.
            function_words: False leaves out words such as "the" and "of".
            numbers: False leaves out numbers.
            terms: False leaves out the terms of several words.
            top: The most translations of a word.

        Returns:
            A new lexicon, whose ranks count from 1 again.
        """
        if not 0 <= min_confidence <= 1:
            raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence}")
        require_at_least("top", top, 1)
        kinds = {"function": function_words, "number": numbers, "term": terms}
        excluded_kinds = [kind for kind, is_kept in kinds.items() if not is_kept]
        return self._add_steps(entries.EntryFilter(min_confidence, min_count, excluded_kinds, top))

    def by_base_form(self) -> "Lexicon":
        """Merge inflected forms: house and houses become house, if the text has both.

        A base form is shown only where the text has it in that entry. Otherwise the entry keeps its
        commonest form. Merge before filtering, so that all the forms' links count.

        Returns:
            A new lexicon with one entry for each pair of base forms. Links and counts are summed,
            the confidence comes from those sums, and senses are merged. Earlier filters still hold.
        """
        for language in self._codes:
            if simplemma_code(language) is None:
                reason = f"simplemma lacks {language!r}" if language else "a language is not named"
                warn(f"{reason}, so the words of that side keep their own forms")
        filters = [step for step in self._steps if isinstance(step, entries.EntryFilter)]
        return self._add_steps(merge_inflections, *filters)

    @type_checked
    def with_mapping(self, mapping: "SpaceMap", link_weight: float = 0.5) -> "Lexicon":
        """Add a mapping's senses and guesses, without aligning again.

        Args:
            mapping: A map from the source language to the target, as from `fit_mapping`.
            link_weight: The weight of a translation's share of the links beside its CSLS.

        Returns:
            The lexicon that `build_lexicon` gives with this mapping, with the same filters.

        Example:
            >>> lexicon = il.build_lexicon(il.load_corpus(["sample"], "en", "de"), words="house")
            >>> x = np.random.default_rng(0).normal(size=(202, 8)).astype("float32")
            >>> seeds = [f"word{number}" for number in range(200)]
            >>> english = il.Vectors([*seeds, "house", "zebra"], x)
            >>> german = il.Vectors([*seeds, "haus", "zebra"], -x)
            >>> lexicon = lexicon.with_mapping(il.map_vectors(english, german))
            >>> lexicon.translate(["house", "zebra"], top=1)[["translation", "attested"]]
              translation  attested
            0        haus      True
            1       zebra     False
        """
        from isolingua.lexicon.reranking import VectorReranker

        require_mapping(mapping, link_weight)
        text = self._require_text()
        ranked = entries.rank_candidates(text.score_candidates(self._words, self._top), None)
        attested = entries.make_entries(ranked, text.source, text.target)
        attested["word_links"] = ranked["word_links"]
        reranker = VectorReranker(mapping, attested, text.source, text.target, link_weight)
        table = self._apply_steps(reranker.build_table(self._top))
        return replace(self, table=table, _reranker=reranker)

    @cached_property
    def _reversed(self) -> "Lexicon":
        """Build the lexicon of the other direction, once."""
        text = self._require_text().reversed()
        table = build_table(text, None, self._top)
        source, target = self.languages
        lexicon = Lexicon(table, (target, source), self.left_out, text, self._top)
        return lexicon._add_steps(*self._steps)

    def reversed(self) -> "Lexicon":
        """Build the lexicon of the other direction, from the same links and with the same filters.

        Returns:
            A lexicon of all the target words and terms, each ranked and scored anew. It uses no
            mapping.
        """
        return self._reversed

    @type_checked
    def explain(self, word: str) -> pd.DataFrame:
        """List the features behind the confidence of a word's likeliest translation.

        They are those of the corpus's own links, before `neural` looks at uncertain words again.

        Args:
            word: A word or a term of the corpus.

        Returns:
            A row for each feature, with its `value` and its `weight`. The confidence is the
            logistic function of the sum of their products.

        Example:
            >>> lexicon = il.build_lexicon(il.load_corpus(["sample"], "en", "de"), words=["house"])
            >>> features = lexicon.explain("house")
            >>> log_odds = features["value"] @ features["weight"]
            >>> bool(np.isclose(1 / (1 + np.exp(-log_odds)), lexicon.table["confidence"][0], 0.01))
            True
        """
        text = self._require_text()
        spans = text.find_spans([word])
        if not len(spans.start):
            raise InputError(f"the corpus does not hold {word!r}")
        return explain_best(text.find_candidates(spans, self._top), load_weights()[text.weight_set])

    @cached_property
    def _index(self) -> WordIndex:
        """Index the table's rows by their word."""
        return WordIndex(self.table["word"], self._codes[0])

    def _refresh_index(self) -> None:
        """Discard the index if the table has been edited in place since it was made."""
        if not self._index.words.equals(self.table["word"]):
            object.__delattr__(self, "_index")  # the dataclass is frozen

    def _look_up(self, word: str, context: list[str] | None) -> pd.DataFrame:
        """Return a word's rows: in context, or by its key, its base form or the mapping."""
        language = self._codes[0]
        key = self._index.spelling(word)
        if self._reranker is not None and context is not None:
            rows = self._reranker.translate_in_context(word, key, context, self._top)
            return self._apply_steps(rows)
        if key in self._index.rows or not key:
            return self.table.iloc[self._index.rows.get(key, [])]
        base = lookup_key(base_form(word.strip(), language), language)
        if base in self._index.rows:
            return self.table.iloc[self._index.rows[base]]
        if self._reranker is None or key in self._reranker.attested_words:
            return self.table[:0]
        rows = self._reranker.translate_unseen(word, key, self._top)
        return self._apply_steps(rows)

    @type_checked
    def translate(
        self,
        words: str | Iterable[str],
        context: str | Iterable[str] | None = None,
        *,
        top: int | None = None,
        reverse: bool = False,
    ) -> pd.DataFrame:
        """Look up words or terms, in any letter case.

        A word with no entry is looked up by its base form. After that a mapping guesses, if the
        lexicon has one. A warning names the words that get no rows.

        Args:
            words: One word or term, or several.
            context: A sentence that holds the words, or several. It needs a mapping.
            top: The most translations of a word, among those that the lexicon has.
            reverse: Translate from the target language, as `reversed()` does.

        Returns:
            Rows with the columns of `table`, in the order of the words.
        """
        require_at_least("top", top, 1)
        if reverse:
            return self.reversed().translate(words, context, top=top)
        if context is not None and self._reranker is None:
            raise InputError("a context needs a mapping: use build_lexicon(corpus, mapping=...)")
        sentences = None if context is None else one_or_many("context", context)
        self._refresh_index()
        found = {word: self._look_up(word, sentences) for word in one_or_many("words", words)}
        missing = [word for word, rows in found.items() if rows.empty]
        if missing:
            warn(f"no entry for {len(missing):,} of {len(found):,} words: {reprlib.repr(missing)}")
        parts = [entries.keep_top(rows, top) for rows in found.values() if not rows.empty]
        return pd.concat(parts or [self.table[:0]], ignore_index=True)

    def _normalize_test(self, test: Mapping[str, str | Iterable[str]]) -> dict[str, set[str]]:
        """Convert a dictionary's words and phrases to this lexicon's lookup keys."""
        target = self._codes[1]
        as_dictionary(test)  # refuses what is not words and translations
        gold: dict[str, set[str]] = {}
        for part in (test, getattr(test, "phrase_entries", {})):
            for word, translations in part.items():
                keys = {term_key(text, target) for text in one_or_many("test", translations)}
                gold.setdefault(self._index.spelling(word), set()).update(keys)
        return gold

    def _without_fitted(self, words: Iterable[str]) -> "Lexicon":
        """Rerank by a mapping that was fitted without these test words, if it has seen any."""
        if self._reranker is None:
            return self
        mapping = self._reranker.mapping_without(words)
        if mapping is self._reranker.mapping:
            return self
        return self.with_mapping(mapping, self._reranker.link_weight)

    @type_checked
    def evaluate(self, test: Mapping[str, str | Iterable[str]]) -> LexiconScore:
        """Score the first choice for every word and phrase of a test dictionary.

        A word with no entry counts as wrong. One with several senses answers by its first. A
        mapping that was fitted on test words is fitted again without them.

        Args:
            test: Each word's right translation, or several, as from `read_dictionary`.

        Returns:
            A `LexiconScore`, whose accuracy, coverage and precision are in percent.
        """
        gold = self._normalize_test(test)
        if not gold:
            raise InputError("the test dictionary is empty")
        table = self._without_fitted(gold).table
        table = table.reindex(columns=["word", "translation", "confidence", "sense", "rank"])
        table = table.sort_values(["sense", "rank"], na_position="first", kind="stable")
        table["translation"] = [lookup_key(text, self._codes[1]) for text in table["translation"]]
        score = score_first_choices(table.drop_duplicates("word"), gold)
        pairs = zip(table["word"], table["translation"], strict=True)
        backwards = {
            translation for word, translation in pairs if word in gold.get(translation, ())
        }
        if len(backwards) > WRONG_DIRECTION_RATIO * score.answered:
            raise InputError(
                f"the dictionary is in the other direction: {score.answered:,} of its words have "
                f"an entry, but {len(backwards):,} match backwards; evaluate reversed() instead"
            )
        return score

    @type_checked
    def save(self, path: str | Path) -> None:
        """Write the table, with any edits that you have made to it, whole or not at all.

        Args:
            path: Its suffix gives the format: `.tsv`, `.csv`, `.xlsx`, `.tbx`, or `.html` for a
                searchable page. An existing file is replaced. TBX needs both languages.
        """
        save_table(settle_edits(self.table, self._codes), path, self.languages)
