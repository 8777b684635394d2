"""Matches: each place where a word or a term stands with a possible translation.

A table of matches has the columns `word` and `translation` (codes), the start and length of each,
the `score` from 0 to 1, `exclusive`, the part of the score that no other word has a claim on, and
`checked`, the score that the neural aligner gave, if it was asked. `similarity` is that score times
the similarity of the words' vectors.
"""

import numpy as np
import pandas as pd

from isolingua.lexicon.projection import UNLINKED_TARGET, TokenLinks, project
from isolingua.lexicon.side import CONTENT, SYMBOL, Side
from isolingua.lexicon.spans import Spans, ranges, single_tokens

PAIR = ["word", "translation"]
GUESS = 0.01  # the score of words that merely share a sentence pair
GUESSED_FROM = 5  # occurrences
SURE = 0.9  # the score of a phrase that is believed without repetition
RECURRING = 0.75  # the least score of an unspaced word that is put together alike each time
USUAL_SHARE = 0.5  # of a word's links to a target word, in which that is part of one phrase


def spans_in(table: pd.DataFrame, column: str) -> Spans:
    """The spans of a table's `word` or `translation`."""
    return Spans(table[f"{column}_start"].to_numpy(), table[f"{column}_length"].to_numpy())


def _table(
    source: Side, target: Side, words: Spans, translations: Spans, scores: np.ndarray
) -> pd.DataFrame:
    columns = {
        "word": source.codes(words),
        "translation": target.codes(translations),
        "word_start": words.start,
        "word_length": words.length,
        "translation_start": translations.start,
        "translation_length": translations.length,
        "score": scores.astype(np.float32),
        "exclusive": scores.astype(np.float32),
        "checked": np.float32(0),
        "similarity": np.float32(0),
    }
    return pd.DataFrame(columns)


def _word_to_word(source: Side, target: Side, words: Spans, links: TokenLinks) -> pd.DataFrame:
    is_wanted = np.zeros(len(source), bool)
    is_wanted[words.start] = True
    keep = is_wanted[links.source] & (target.kinds[links.target] != SYMBOL)
    sources = links.source[keep]
    targets = links.target[keep]
    scores = links.scores[keep]
    table = _table(source, target, single_tokens(sources), single_tokens(targets), scores)
    claims = links.source_totals[sources] + links.target_totals[targets] - scores
    table["exclusive"] = scores * scores / np.maximum(claims, 1e-6)
    return table


def _projected(source: Side, target: Side, spans: Spans, links: TokenLinks) -> pd.DataFrame:
    projection = project(spans, links, source, target)
    found = projection.spans.length > 0
    translations = projection.spans.where(found)
    table = _table(source, target, spans.where(found), translations, projection.scores[found])
    table["core"] = target.keys.ids[projection.cores[found]]
    return table


def _word_to_phrase(source: Side, target: Side, words: Spans, links: TokenLinks) -> pd.DataFrame:
    """The phrases that translate a word as a rule, and not through one stray link."""
    content_words = words.where(source.kinds[words.start] == CONTENT)
    table = _projected(source, target, content_words, links)
    with_core = table.groupby(["word", "core"])["score"].transform("size")
    table = table[table["translation_length"] > 1]
    by_pair = table.groupby(PAIR)["score"]
    times = by_pair.transform("size")
    is_usual = times >= USUAL_SHARE * with_core[table.index]
    # In a script without spaces, the pieces of one word often come as several tokens.
    is_unspaced = target.unspaced[table["translation_start"] + table["translation_length"] - 1]
    is_sure = (times > 1) | (table["score"] > SURE) | is_unspaced
    # A piece that comes each time belongs to the word, though the aligner leaves it unlinked.
    recurs = is_unspaced & (times > 1) & (table["score"] >= UNLINKED_TARGET)
    scores = table["score"].mask(recurs, table["score"].clip(lower=RECURRING))
    table = table.assign(score=scores, exclusive=scores)
    return table[is_usual & is_sure]


def _of_a_whole_term(
    to_words: pd.DataFrame, source: Side, target: Side, terms: Spans, links: TokenLinks
) -> np.ndarray:
    """Whether each link's target word translates a term around its source word: 纽约 is no York."""
    table = _projected(source, target, terms, links)
    table = table[table["translation_length"] == 1]
    lengths = table["word_length"].to_numpy()
    tokens = ranges(table["word_start"].to_numpy(), lengths)
    times = np.repeat(table.groupby(PAIR)["score"].transform("size"), lengths)
    is_usual = times > USUAL_SHARE * source.counts[source.keys.ids[tokens]]
    is_sure = np.repeat(table["score"], lengths) > SURE
    keep = ((times > 1) & (is_usual | is_sure)).to_numpy()
    term_translation = np.full(len(source), -1)
    term_translation[tokens[keep]] = np.repeat(table["translation_start"], lengths)[keep]
    return term_translation[to_words["word_start"]] == to_words["translation_start"].to_numpy()


def find_matches(
    source: Side, target: Side, spans: Spans, terms: Spans, links: TokenLinks
) -> pd.DataFrame:
    """The matches that the links give these source spans. `terms` are all those of the source."""
    words = spans.where(spans.length == 1)
    to_words = _word_to_word(source, target, words, links)
    to_phrases = _word_to_phrase(source, target, words, links)
    of_terms = _projected(source, target, spans.where(spans.length > 1), links)

    # A phrase takes the place of its words.
    taken = np.zeros(len(source), np.float32)
    taken[to_phrases["word_start"]] = to_phrases["score"]
    remaining = 1 - 0.9 * taken[to_words["word_start"]]
    to_words["score"] *= remaining
    to_words["exclusive"] *= remaining
    to_words.loc[_of_a_whole_term(to_words, source, target, terms, links), "exclusive"] = 0
    of_spans = pd.concat([to_phrases, of_terms]).drop(columns="core")
    return pd.concat([to_words, of_spans], ignore_index=True)


def with_guesses(
    matches: pd.DataFrame, source: Side, target: Side, spans: Spans, links: TokenLinks
) -> pd.DataFrame:
    """Match each word that has no link with the words of its sentences' translations.

    Those that are free of other links, and about as frequent as the word, score highest.
    """
    tokens = spans.start[spans.length == 1]
    has_match = np.zeros(len(source.counts), bool)
    has_match[matches["word"][matches["word_length"] == 1]] = True
    tokens = tokens[~has_match[source.keys.ids[tokens]]]
    number = pd.Series(tokens).groupby(source.keys.ids[tokens]).cumcount().to_numpy()
    tokens = tokens[number < GUESSED_FROM]

    lines = source.sentence_of[tokens]
    lengths = target.keys.lengths[lines]
    sources = np.repeat(tokens, lengths)
    targets = ranges(target.keys.offsets[lines], lengths)
    is_word = target.kinds[targets] != SYMBOL
    sources = sources[is_word]
    targets = targets[is_word]

    ratio = source.counts[source.keys.ids[sources]] / target.counts[target.keys.ids[targets]]
    freedom = 1 - 0.9 * np.minimum(links.target_totals[targets], 1)
    scores = GUESS * freedom * np.minimum(ratio, 1 / ratio)
    guesses = _table(source, target, single_tokens(sources), single_tokens(targets), scores)
    return pd.concat([matches, guesses], ignore_index=True)
