"""A lexicon, and what can be done with it."""

import reprlib
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from isolingua.arguments import require_type, type_checked
from isolingua.errors import InputError, warn
from isolingua.lexicon import tables
from isolingua.lexicon.entries import best_candidates, entry_table
from isolingua.lexicon.evidence import LinkedText
from isolingua.lexicon.forms import base_form, has_base_forms, key_of, term_key
from isolingua.lexicon.scoring import LexiconScore, score_choices
from isolingua.text.dictionary import as_dictionary
from isolingua.text.links import Languages

if TYPE_CHECKING:
    from isolingua.lexicon.with_vectors import VectorRanking
    from isolingua.spaces.space_map import SpaceMap

Step = Callable[[pd.DataFrame, Languages], pd.DataFrame]
WRONG_WAY = 2  # times as many test words are found among the translations as among the words


def strings(name: str, values: str | Iterable[str]) -> list[str]:
    texts = [values] if isinstance(values, str) else list(values)
    for text in texts:
        require_type(f"each item of `{name}`", text, str)
    return texts


def require_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise InputError(f"top must be at least 1, not {top}")


def require_mapping(mapping: "SpaceMap", link_weight: float) -> None:
    from isolingua.spaces.space_map import SpaceMap

    require_type("`mapping`", mapping, SpaceMap)
    if not 0 <= link_weight < np.inf:
        raise InputError(f"link_weight must be a finite number, at least 0, not {link_weight}")


def table_of(text: LinkedText, words: Collection[str] | None, top: int) -> pd.DataFrame:
    matches, candidates = text.judge(words, top)
    return entry_table(best_candidates(candidates, top), matches, text.source, text.target)


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    """What `build_lexicon` returns. Its methods give new lexicons, and leave this one as it is.

    Attributes:
        table: A row for each word and translation, the most frequent words first. `word` and
            `translation` are lower-case keys, `rank` counts from 1, and `confidence` is from 0 to
            1. The reference page on lexicons describes all the columns.
    """

    table: pd.DataFrame
    _text: LinkedText
    _top: int
    _words: list[str] | None = None
    _vectors: "VectorRanking | None" = None
    _steps: tuple[Step, ...] = ()

    @property
    def languages(self) -> Languages:
        """The codes of the words' language and of the translations', where they are known."""
        return self._text.source.language, self._text.target.language

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        kinds = self.table.drop_duplicates("word")["kind"]
        terms = int((kinds == "term").sum())
        return f"Lexicon({len(kinds) - terms:,} words; {terms:,} terms; {len(self):,} entries)"

    def _after(self, step: Step) -> "Lexicon":
        return replace(self, table=step(self.table, self.languages), _steps=(*self._steps, step))

    def _with_steps(self, table: pd.DataFrame, languages: Languages) -> pd.DataFrame:
        for step in self._steps:
            table = step(table, languages)
        return table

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
        """Only some of the entries.

        Args:
            min_confidence: The least confidence of an entry, from 0 to 1.
            min_count: The fewest occurrences of a word.
            function_words, numbers, terms: False leaves out the words of that `kind`.
            top: The most translations of a word.
        """
        if not 0 <= min_confidence <= 1:
            raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence}")
        require_top(top)
        kinds = {"function": function_words, "number": numbers, "term": terms}
        step = partial(
            tables.filtered,
            min_confidence=min_confidence,
            min_count=min_count,
            left_out=[kind for kind, is_kept in kinds.items() if not is_kept],
            top=top,
        )
        return self._after(step)

    def by_base_form(self) -> "Lexicon":
        """One entry for each pair of base forms: house and houses become house.

        Links and counts are summed, and the confidence is the greatest. Senses are merged.
        """
        for language in self.languages:
            if not has_base_forms(language):
                reason = f"simplemma lacks {language!r}" if language else "a language is not named"
                warn(f"{reason}, so the words of that side keep their own forms")
        return self._after(tables.by_base_form)

    @type_checked
    def with_mapping(self, mapping: "SpaceMap", link_weight: float = 0.5) -> "Lexicon":
        """The lexicon that `build_lexicon` gives with this mapping, without aligning again."""
        from isolingua.lexicon.with_vectors import VectorRanking

        require_mapping(mapping, link_weight)
        source = self._text.source
        target = self._text.target
        matches, candidates = self._text.judge(self._words, self._top)
        chosen = best_candidates(candidates, None)
        attested = entry_table(chosen, matches, source, target)
        attested["word_links"] = chosen["word_links"]
        vectors = VectorRanking(mapping, attested, source, target, link_weight)
        table = self._with_steps(vectors.table(self._top), self.languages)
        return replace(self, table=table, _vectors=vectors)

    @cached_property
    def _reverse(self) -> "Lexicon":
        text = self._text.reversed()
        source, target = self.languages
        table = self._with_steps(table_of(text, None, self._top), (target, source))
        return Lexicon(table, text, self._top, _steps=self._steps)

    def reversed(self) -> "Lexicon":
        """The lexicon of the other direction, from the same links and with the same filters.

        It has all the target words and terms, each ranked and judged anew. It uses no mapping.
        """
        return self._reverse

    @cached_property
    def _rows(self) -> dict[str, np.ndarray]:
        return self.table.groupby("word").indices

    def _look_up(self, word: str, context: list[str] | None) -> pd.DataFrame:
        language = self.languages[0]
        key = term_key(word, language)
        if self._vectors is not None and context is not None:
            rows = self._vectors.in_context(word, key, context, self._top)
            return self._with_steps(rows, self.languages)
        if key in self._rows or not key:
            return self.table.iloc[self._rows.get(key, [])]
        base = key_of(base_form(word.strip(), language), language)
        if base in self._rows:
            return self.table.iloc[self._rows[base]]
        if self._vectors is None or key in self._vectors.words:
            return self.table[:0]
        return self._with_steps(self._vectors.outside_text(word, key, self._top), self.languages)

    @type_checked
    def translate(
        self,
        words: str | Iterable[str],
        context: str | Iterable[str] | None = None,
        *,
        top: int | None = None,
        reverse: bool = False,
    ) -> pd.DataFrame:
        """The rows of one word or term, or of several in their order. Case does not matter.

        A word with no entry is looked up by its base form. After that a mapping guesses, if the
        lexicon has one. A warning names the words that get no rows.

        Args:
            context: A sentence that holds the words, or several. It needs a mapping.
            top: The most translations of a word, among those that the lexicon has.
            reverse: Translate from the target language, as `reversed()` does.
        """
        require_top(top)
        if reverse:
            return self.reversed().translate(words, context, top=top)
        if context is not None and self._vectors is None:
            raise InputError("a context needs a mapping: use build_lexicon(corpus, mapping=...)")
        sentences = None if context is None else strings("context", context)
        found = {word: self._look_up(word, sentences) for word in strings("words", words)}
        missing = [word for word, rows in found.items() if rows.empty]
        if missing:
            warn(f"no entry for {len(missing):,} of {len(found):,} words: {reprlib.repr(missing)}")
        parts = [rows for rows in found.values() if not rows.empty]
        table = pd.concat(parts or [self.table[:0]], ignore_index=True)
        return table if top is None else table[table["rank"] <= top].reset_index(drop=True)

    def _keyed(self, test: Mapping[str, str | Iterable[str]]) -> dict[str, set[str]]:
        source, target = self.languages
        as_dictionary(test)  # refuses what is not words and translations
        keyed: dict[str, set[str]] = {}
        for entries in (test, getattr(test, "phrase_entries", {})):
            for word, given in entries.items():
                keys = {term_key(text, target) for text in strings("test", given)}
                keyed.setdefault(term_key(word, source), set()).update(keys)
        return keyed

    @type_checked
    def evaluate(self, test: Mapping[str, str | Iterable[str]]) -> LexiconScore:
        """Score the first choice for every word and phrase of a dictionary.

        A word with no entry counts as wrong. One with several senses answers by its first.
        """
        keyed = self._keyed(test)
        if not keyed:
            raise InputError("the test dictionary is empty")
        score = score_choices(self.table.drop_duplicates("word"), keyed)
        among_translations = len(keyed.keys() & set(self.table["translation"]))
        if among_translations > WRONG_WAY * score.answered:
            warn(
                f"{score.answered:,} of the dictionary's words have an entry, but "
                f"{among_translations:,} are translations here; is it in the other direction?"
            )
        return score

    @type_checked
    def save(self, path: str | Path) -> None:
        """Write the table as `.tsv`, `.csv`, `.xlsx`, `.tbx`, or a searchable `.html` page."""
        from isolingua.lexicon.export import save_table

        source, target = self.languages
        save_table(self.table, path, (source, target) if source and target else None)
