"""Pair each occurrence of a word or term with its possible translations in that sentence pair.

A table of phrase pairs has a row for each such occurrence, and these columns:

- `word`, `translation`: the hashes of the two phrases. Each also has a `_start` and a `_length`.
- `score`: the strength of the link, from 0 to 1.
- `exclusive`: the part of the score for which no other word competes.
- `neural_score`: the neural aligner's score, or 0.
- `similarity`: the neural score times the similarity of the words' vectors.
- `is_cooccurrence`: True if the two merely share a sentence pair.
"""

import numpy as np
import pandas as pd

from isolingua.lexicon.phrase_extraction import UNLINKED_TARGET_SCORE, TokenLinks, extract_phrases
from isolingua.lexicon.spans import Spans, expand_ranges, ngram_spans, split_by_word
from isolingua.lexicon.tagging import CONTENT, SYMBOL, TaggedText

PAIR_COLUMNS = ["word", "translation"]
# A phrase pair that scores above this is kept even if it occurs only once.
SURE_SCORE = 0.9
# A phrase is a word's usual translation if it covers this share of the word's occurrences.
USUAL_SHARE = 0.5
# In an unspaced script, pieces that recur together are one word, and score at least this.
RECURRING_SCORE = 0.75
# A pair loses up to this share of its score to a rival. The rest keeps it as a last resort.
RIVAL_DISCOUNT = 0.9
# Words that merely share a sentence pair score at most this, which is less than any link.
COOCCURRENCE_SCORE = 0.01
# The occurrences of an unlinked word that are searched. Each adds a row for every target word.
MAX_COOCCURRENCE_SENTENCES = 5


def column_spans(table: pd.DataFrame, column: str) -> Spans:
    """Return the spans of a table's `word` or `translation`."""
    return Spans(table[f"{column}_start"].to_numpy(), table[f"{column}_length"].to_numpy())


def _make_pairs(
    source: TaggedText, target: TaggedText, words: Spans, translations: Spans, scores: np.ndarray
) -> pd.DataFrame:
    """Build a table of phrase pairs from their spans and scores."""
    columns = {
        "word": source.hashes(words),
        "translation": target.hashes(translations),
        "word_start": words.start,
        "word_length": words.length,
        "translation_start": translations.start,
        "translation_length": translations.length,
        "score": scores.astype(np.float32),
        "exclusive": scores.astype(np.float32),
        "neural_score": np.float32(0),
        "similarity": np.float32(0),
        "is_cooccurrence": False,
    }
    return pd.DataFrame(columns, copy=False)


def _pair_linked_words(
    source: TaggedText, target: TaggedText, words: Spans, links: TokenLinks
) -> pd.DataFrame:
    """Pair each source word with every single word that it is linked to."""
    firsts = links.offsets[words.start]
    link_counts = links.offsets[words.start + 1] - firsts
    rows = expand_ranges(firsts, link_counts)
    is_word = target.tags[links.target[rows]] != SYMBOL
    sources = np.repeat(words.start, link_counts)[is_word]
    targets = links.target[rows[is_word]]
    scores = links.scores[rows[is_word]]
    pairs = _make_pairs(source, target, ngram_spans(sources, 1), ngram_spans(targets, 1), scores)
    competing = links.source_totals[sources] + links.target_totals[targets] - scores
    pairs["exclusive"] = scores * scores / np.maximum(competing, 1e-6)
    return pairs


def _pair_extracted_phrases(
    source: TaggedText, target: TaggedText, spans: Spans, links: TokenLinks
) -> pd.DataFrame:
    """Pair each source span with its target phrase. The column `seed` has the seed word's id."""
    phrases = extract_phrases(source, target, spans, links)
    found = phrases.spans.length > 0
    translations = phrases.spans.select(found)
    pairs = _make_pairs(source, target, spans.select(found), translations, phrases.scores[found])
    pairs["seed"] = target.keys.ids[phrases.seeds[found]]
    return pairs


def _pair_words_with_phrases(
    source: TaggedText, target: TaggedText, words: Spans, links: TokenLinks
) -> pd.DataFrame:
    """Pair content words with the multiword phrases that usually translate them."""
    content_words = words.select(source.tags[words.start] == CONTENT)
    pairs = _pair_extracted_phrases(source, target, content_words, links)
    seed_counts = pairs.groupby(["word", "seed"])["score"].transform("size")
    pairs = pairs[pairs["translation_length"] > 1]
    counts = pairs.groupby(PAIR_COLUMNS)["score"].transform("size")
    is_usual = counts >= USUAL_SHARE * seed_counts[pairs.index]
    # In a script without spaces, the pieces of one word often come as several tokens.
    is_unspaced = target.is_unspaced[pairs["translation_start"] + pairs["translation_length"] - 1]
    is_sure = (counts > 1) | (pairs["score"] > SURE_SCORE) | is_unspaced
    # A piece that comes each time belongs to the word, though the aligner leaves it unlinked.
    recurs = is_unspaced & (counts > 1) & (pairs["score"] >= UNLINKED_TARGET_SCORE)
    scores = pairs["score"].mask(recurs, pairs["score"].clip(lower=RECURRING_SCORE))
    pairs = pairs.assign(score=scores, exclusive=scores)
    return pairs[is_usual & is_sure]


def find_term_translations(
    source: TaggedText, target: TaggedText, terms: Spans, links: TokenLinks
) -> np.ndarray:
    """Return, for each source token, the target token that translates a term around it, or -1.

    纽约 is "New York", and so it is not "York".
    """
    tables = []
    for rows in split_by_word(source.keys.ids, terms.start):
        pairs = _pair_extracted_phrases(source, target, terms.select(rows), links)
        pairs = pairs[pairs["translation_length"] == 1]
        pairs["count"] = pairs.groupby(PAIR_COLUMNS)["score"].transform("size")
        columns = ["word_length", "word_start", "translation_start", "score", "count"]
        tables.append(pairs.loc[pairs["count"] > 1, columns])
    pairs = pd.concat(tables).sort_values(["word_length", "word_start"])  # the longest term wins
    lengths = pairs["word_length"].to_numpy()
    tokens = expand_ranges(pairs["word_start"].to_numpy(), lengths)
    counts = np.repeat(pairs["count"].to_numpy(), lengths)
    is_usual = counts > USUAL_SHARE * source.counts[source.keys.ids[tokens]]
    keep = is_usual | np.repeat(pairs["score"].to_numpy() > SURE_SCORE, lengths)
    translations = np.full(len(source), -1, links.target.dtype)
    translations[tokens[keep]] = np.repeat(pairs["translation_start"].to_numpy(), lengths)[keep]
    return translations


def extract_pairs(
    source: TaggedText,
    target: TaggedText,
    spans: Spans,
    term_translations: np.ndarray,
    links: TokenLinks,
) -> pd.DataFrame:
    """Extract the phrase pairs of these source spans."""
    words = spans.select(spans.length == 1)
    word_pairs = _pair_linked_words(source, target, words, links)
    phrase_pairs = _pair_words_with_phrases(source, target, words, links)
    term_pairs = _pair_extracted_phrases(source, target, spans.select(spans.length > 1), links)

    # Where a phrase translates a word, the phrase's single words count for less.
    phrase_scores = phrase_pairs.set_index("word_start")["score"]
    phrase_scores = phrase_scores.reindex(word_pairs["word_start"], fill_value=0)
    remaining = 1 - RIVAL_DISCOUNT * phrase_scores.to_numpy(np.float32)
    word_pairs["score"] *= remaining
    word_pairs["exclusive"] *= remaining
    is_part_of_term = word_pairs["translation_start"] == term_translations[word_pairs["word_start"]]
    word_pairs.loc[is_part_of_term, "exclusive"] = 0
    multiword_pairs = pd.concat([phrase_pairs, term_pairs]).drop(columns="seed")
    return pd.concat([word_pairs, multiword_pairs], ignore_index=True)


def add_cooccurrences(
    pairs: pd.DataFrame, source: TaggedText, target: TaggedText, spans: Spans, links: TokenLinks
) -> pd.DataFrame:
    """Pair each word that is never linked with all the target words of its sentences.

    Target words that are unlinked too, and about as frequent as the word, score highest.
    """
    tokens = spans.start[spans.length == 1]
    is_paired = np.zeros(len(source.counts), bool)
    is_paired[pairs["word"][pairs["word_length"] == 1]] = True
    tokens = tokens[~is_paired[source.keys.ids[tokens]]]
    earlier_occurrences = pd.Series(tokens).groupby(source.keys.ids[tokens]).cumcount().to_numpy()
    tokens = tokens[earlier_occurrences < MAX_COOCCURRENCE_SENTENCES]

    lines = source.lines_of(tokens)
    lengths = target.keys.offsets[lines + 1] - target.keys.offsets[lines]
    sources = np.repeat(tokens, lengths)
    targets = expand_ranges(target.keys.offsets[lines], lengths)
    is_word = target.tags[targets] != SYMBOL
    sources = sources[is_word]
    targets = targets[is_word].astype(links.target.dtype)

    ratio = source.counts[source.keys.ids[sources]] / target.counts[target.keys.ids[targets]]
    remaining = 1 - RIVAL_DISCOUNT * np.minimum(links.target_totals[targets], 1)
    scores = COOCCURRENCE_SCORE * remaining * np.minimum(ratio, 1 / ratio)
    added = _make_pairs(source, target, ngram_spans(sources, 1), ngram_spans(targets, 1), scores)
    return pd.concat([pairs, added.assign(is_cooccurrence=True)], ignore_index=True)
