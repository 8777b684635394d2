"""Choose the sentences, the words and the model that a chapter's examples show."""

from collections import Counter
from pathlib import Path

import numpy as np

from isolingua.compute.models import find_checkpoint
from isolingua.spaces.plan import Plan
from isolingua.spaces.stop_lists import stop_list
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.words import tokenize

PAPERS_WORDS = ["bank", "hard"]  # the ambiguous words of Xu and Koehn's Table 4
FEWEST_TO_DRAW = 10  # a scatter plot of fewer occurrences shows no senses
WORDS_TO_DRAW = 12  # a link grid of sentences this long fits the page
SMALL_MODEL = 600_000_000  # bytes of weights that an example can load in a moment
SHORT_SENTENCE = 64  # tokens that an example feeds in one pass


def short_pair(corpus: Corpus, number: int, links: Links) -> tuple[str, str]:
    """Return a sentence pair to draw. Number 0 is nearest to twelve words, as `links` counts."""
    source = tokenize(corpus.source, links.tokenizer, links.languages[0])
    target = tokenize(corpus.target, links.tokenizer, links.languages[1])
    lengths = np.maximum(source.lengths, target.lengths)
    nearest_first = np.argsort(abs(lengths - WORDS_TO_DRAW), kind="stable")
    chosen = nearest_first[number % len(corpus)]
    return corpus.source[chosen], corpus.target[chosen]


def words_to_draw(plan: Plan) -> list[str]:
    """Return *bank* and *hard* if the plan has enough of both, else its two most linked words."""
    counts = Counter(dict(zip(plan.source.words.vocabulary, plan.counts, strict=True)))
    enough = max(plan.options.min_count, FEWEST_TO_DRAW)
    if all(counts[word] >= enough for word in PAPERS_WORDS):
        return list(PAPERS_WORDS)
    stop_words = stop_list(plan.options.stop_words)
    return [word for word, _ in counts.most_common() if word not in stop_words][:2]


def small_model_folder(model: str) -> Path | None:
    """Return a model's folder, if plain transformers loads it quickly and fits a sentence in it."""
    from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

    from isolingua.lm.checks import context_size

    checkpoint = find_checkpoint(model)
    size = sum(file.stat().st_size for file in checkpoint.folder.glob("*.safetensors"))
    if checkpoint.base is not None or not 0 < size < SMALL_MODEL:
        return None
    config = checkpoint.load("AutoConfig")
    is_plain = config.model_type in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
    is_quantized = getattr(config, "quantization_config", None)
    suits = is_plain and not is_quantized and context_size(config) >= SHORT_SENTENCE
    return checkpoint.folder if suits else None
