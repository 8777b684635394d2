"""Run the neural aligner on some lines of a corpus, through the cache."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.link_selection import POSTERIOR, LinkRule
from isolingua.alignment.model import EncoderOptions
from isolingua.alignment.neural import Neural
from isolingua.compute.cache import cached, digest
from isolingua.io.store import Arrays
from isolingua.lexicon.spans import expand_ranges
from isolingua.text.links import Links
from isolingua.text.words import Tokens

STAGE_VERSION = 2
# Weaker links would add many candidates and little to any sum.
MIN_POSTERIOR = 0.05
# The sentence pairs in one entry of the cache. An interrupted run loses at most so many.
BATCH_SIZE = 4096


def _select_lines(tokens: Tokens, lines: np.ndarray) -> Tokens:
    """Return the tokens of these lines only."""
    lengths = tokens.lengths[lines]
    ids = tokens.ids[expand_ranges(tokens.offsets[lines], lengths)]
    return replace(tokens, ids=ids, offsets=np.concatenate([[0], np.cumsum(lengths)]))


def _align_batch(bitext: Bitext, lines: np.ndarray, load_model: Callable[[], Neural]) -> Arrays:
    """Align these lines, and return the links with their scores and similarities."""
    batch = Bitext(_select_lines(bitext.source, lines), _select_lines(bitext.target, lines))
    model = replace(load_model(), compared={})
    similarities = np.concatenate([matrix.ravel() for matrix in model.compare(batch)])
    links = model.links(batch, LinkRule(POSTERIOR, MIN_POSTERIOR))
    row_starts = batch.offsets.cells[links.pair] + links.source * batch.target.lengths[links.pair]
    return {
        "links": np.stack([lines[links.pair], links.source, links.target]),
        "scores": np.asarray(links.scores),
        "similarities": similarities[row_starts + links.target],
    }


def cached_neural_links(
    bitext: Bitext, lines: np.ndarray, options: EncoderOptions
) -> tuple[Links, np.ndarray]:
    """Return the links of these lines, and the similarity of each link's two words.

    There must be at least one line. The lines are sorted, and have words on both sides.
    """
    sides = (bitext.source, bitext.target)
    text = [[side.vocabulary, side.ids, side.offsets, side.key_language] for side in sides]
    key = digest(STAGE_VERSION, Neural.cache_key(options), text)
    load_model = cache(partial(Neural.train, bitext, options))  # only if a batch is not cached

    batches = []
    for first in range(0, len(lines), BATCH_SIZE):
        batch_lines = lines[first : first + BATCH_SIZE]
        compute = partial(_align_batch, bitext, batch_lines, load_model)
        batches.append(cached("lexicon-links", digest(key, batch_lines), compute))
    pair, source, target = np.hstack([batch["links"] for batch in batches])
    scores = np.hstack([batch["scores"] for batch in batches])
    similarities = np.hstack([batch["similarities"] for batch in batches])
    return bitext.links(pair, source, target, scores), similarities
