"""Train a byte-level BPE tokenizer and a small language model, or find them in the cache."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from isolingua.arguments import type_checked
from isolingua.compute.cache import cache_dir, digest, lock_entry
from isolingua.compute.models import pick_device
from isolingua.extras import require_extra
from isolingua.lm.checkpoints import TrainedModel, TrainingFolder
from isolingua.lm.inputs import as_texts, compose
from isolingua.lm.recipe import Recipe

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerFast

STAGE_VERSION = 1
START = "<s>"


def train_tokenizer(texts: Sequence[str], vocabulary: int) -> "PreTrainedTokenizerFast":
    """Train a byte-level BPE tokenizer, whose one special token is the start token."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
    from transformers import PreTrainedTokenizerFast

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=vocabulary,
        special_tokens=[START],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token=START, eos_token=START)


@type_checked
def train_language_model(
    texts: "Iterable[str]", recipe: Recipe, seed: int = 0, device: str = "auto"
) -> TrainedModel:
    """Train a tokenizer and a small Llama, in the cache. An interrupted call resumes.

    Args:
        texts: The training sentences, which are put in NFC. Empty ones are left out.
        recipe: The model's size and its schedule.
        seed: The seed of the initial weights and of the order of the sentences.
        device: `auto`, or a torch device.

    Returns:
        The folders of its checkpoints, which `score` takes as a model.

    Example:
        >>> texts = il.load_corpus(["sample"], "en", "de").source[:40]
        >>> recipe = il.Recipe(vocabulary=300, layers=1, width=32, block=32, epochs=1)
        >>> model = il.train_language_model(texts, recipe)
        >>> len(model.checkpoints)
        3
        >>> tokens = il.score_tokens(texts, model.final)
        >>> round(model.unigram_nll(tokens["id"]), 1)
        4.2
    """
    sentences = [text for text in compose(as_texts("texts", texts)) if text]
    require_extra("models")
    key = digest(STAGE_VERSION, sentences, recipe.model_dump(), seed)
    folder = TrainingFolder(cache_dir() / "models" / key)
    if trained := folder.load_finished():
        return trained
    with lock_entry(folder.path):
        if trained := folder.load_finished():  # by another run, while this one waited
            return trained
        from isolingua.lm.training_loop import train_network

        device = pick_device(device)
        tokenizer = train_tokenizer(sentences, recipe.vocabulary)
        return train_network(sentences, tokenizer, recipe, seed, device, folder)
