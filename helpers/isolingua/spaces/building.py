"""Build anchors from linked text: the two public functions, and their cache key."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Literal, ParamSpec, TypeVar

from isolingua.arguments import require_type
from isolingua.checked import require
from isolingua.compute.cache import cached, digest
from isolingua.encoding.encoders import load_encoder
from isolingua.encoding.interface import Encoder
from isolingua.errors import InputError, warn
from isolingua.io.store import Arrays
from isolingua.spaces.anchors import Anchors, from_arrays, left_out_notes, to_arrays
from isolingua.spaces.averaging import average_anchors
from isolingua.spaces.encoder_order import require_order
from isolingua.spaces.options import DEFAULTS, AnchorOptions
from isolingua.spaces.plan import Plan, left_out_report
from isolingua.spaces.stop_lists import default_stop_words, stop_list
from isolingua.spaces.word_rules import rules_for_links, rules_of, rules_to_settings
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.screening import Screening, screen_corpus
from isolingua.text.words import as_given

if TYPE_CHECKING:
    from distributed import Client

STAGE_VERSION = 1
DISJOINT_VERSION = 2  # of the choice of the candidates' sentences, which only `disjoint` makes

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def _check_arguments(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Check the types of the positional arguments. `AnchorOptions` checks and converts the rest.

    A misspelt keyword gets an InputError with the nearest name, in place of Python's TypeError.
    """
    parameters = inspect.signature(function).parameters

    @wraps(function)
    def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        for name in keywords:
            require("setting", name, parameters)
        given = dict(zip(parameters, arguments, strict=False)) | keywords
        for name, value in given.items():
            if parameters[name].kind is inspect.Parameter.POSITIONAL_OR_KEYWORD:
                label = f"{function.__name__}(): `{name}`"
                require_type(label, value, parameters[name].annotation)
        return function(*arguments, **keywords)

    return checked


def _load_encoders(
    source_model: str | Path, target_model: str | Path, options: AnchorOptions, device: str
) -> tuple[Encoder, Encoder]:
    """Load the two encoders, or one if both sides have the same model."""
    # A torch.device is recognized by its name, so that this module need not import torch.
    if not isinstance(device, str | int | None) and type(device).__name__ != "device":
        raise InputError(f"`device` must be a name such as 'cpu', not {type(device).__name__}")
    source = load_encoder(source_model, options.layers, options.max_length, device)
    if target_model == source_model:
        return source, source
    return source, load_encoder(target_model, options.layers, options.max_length, device)


def _check_inputs(
    corpus: Corpus,
    links: Links,
    encoders: Sequence[Encoder],
    options: AnchorOptions,
    allow_swapped: bool,
) -> tuple[Screening, AnchorOptions]:
    """Find the pairs to leave out, refuse swapped encoders, and settle the default stop words."""
    languages = links.languages if any(links.languages) else corpus.languages
    rules = rules_for_links(corpus, links)
    screening = screen_corpus(corpus, links.tokenizer, languages)
    if not allow_swapped:
        require_order(corpus, encoders, rules)
    if screening.left_out.keys() - {"duplicates"}:  # which every real corpus has
        warn("; ".join(left_out_notes(left_out_report(screening))))
    if options.stop_words is None:
        language = languages[0] if languages else None
        options = options.changed(stop_words=default_stop_words(corpus.source, language, rules[0]))
        if options.senses and language and not options.stop_words:
            warn(f"no stop list for {language!r}, so any word may be split")
    return screening, options


@_check_arguments
def plan_anchors(
    corpus: Corpus,
    links: Links,
    source_model: str | Path,
    target_model: str | Path,
    *,
    device: str = "auto",
    allow_swapped: bool = False,
    layers: Sequence[int] | None = DEFAULTS.layers,
    max_length: int = DEFAULTS.max_length,
    subwords: bool = DEFAULTS.subwords,
    min_count: int = DEFAULTS.min_count,
    max_count: int = DEFAULTS.max_count,
    quota: int | Literal["all"] = DEFAULTS.quota,
    senses: bool = DEFAULTS.senses,
    sense_method: Literal["knee", "translations"] = DEFAULTS.sense_method,
    sense_threshold: int = DEFAULTS.sense_threshold,
    sense_quota: int = DEFAULTS.sense_quota,
    stop_words: str | Sequence[str] | None = DEFAULTS.stop_words,
    disjoint: bool = DEFAULTS.disjoint,
    selection: Literal["greedy", "random"] = DEFAULTS.selection,
    budget: int | None = DEFAULTS.budget,
    seed: int = DEFAULTS.seed,
) -> Plan:
    """Find what `build_anchors` would encode, and what that would cost, without loading weights.

    Each argument means what it means to `build_anchors`, and has the same default.

    Args:
        corpus, links: The parallel text, and its word links.
        source_model, target_model, allow_swapped: The encoders.
        device, layers, max_length: How they run.
        subwords, min_count, max_count: Which words get an anchor, and from how many occurrences.
        quota, selection, budget, disjoint, seed: Which sentences are encoded.
        senses, sense_method, sense_threshold, sense_quota, stop_words: Which words are split into
            senses, and how.

    Returns:
        The plan, with its cost in subword pieces.

    Example:
        >>> corpus = il.load_corpus(["sample"], "en", "de")
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> links = il.align(corpus)
        >>> plan = il.plan_anchors(corpus, links, model, model, quota=2)
        >>> plan.pieces < il.plan_anchors(corpus, links, model, model).pieces
        True
        >>> house_links, x, y = plan.occurrences("house")
        >>> house_links["translation"].mode()[0], x.shape[1]
        ('haus', 384)
    """
    options = DEFAULTS.changed(
        layers=layers,
        max_length=max_length,
        subwords=subwords,
        min_count=min_count,
        max_count=max_count,
        quota=quota,
        senses=senses,
        sense_method=sense_method,
        sense_threshold=sense_threshold,
        sense_quota=sense_quota,
        stop_words=stop_words,
        disjoint=disjoint,
        selection=selection,
        budget=budget,
        seed=seed,
    )
    encoders = _load_encoders(source_model, target_model, options, device)
    screening, options = _check_inputs(corpus, links, encoders, options, allow_swapped)
    return Plan(corpus, links, encoders, options, screening)


@_check_arguments
def build_anchors(
    corpus: Corpus,
    links: Links,
    source_model: str | Path,
    target_model: str | Path,
    *,
    device: str = "auto",
    allow_swapped: bool = False,
    scheduler: "Client | str | None" = None,
    layers: Sequence[int] | None = DEFAULTS.layers,
    max_length: int = DEFAULTS.max_length,
    subwords: bool = DEFAULTS.subwords,
    min_count: int = DEFAULTS.min_count,
    max_count: int = DEFAULTS.max_count,
    quota: int | Literal["all"] = DEFAULTS.quota,
    senses: bool = DEFAULTS.senses,
    sense_method: Literal["knee", "translations"] = DEFAULTS.sense_method,
    sense_threshold: int = DEFAULTS.sense_threshold,
    sense_quota: int = DEFAULTS.sense_quota,
    stop_words: str | Sequence[str] | None = DEFAULTS.stop_words,
    disjoint: bool = DEFAULTS.disjoint,
    selection: Literal["greedy", "random"] = DEFAULTS.selection,
    budget: int | None = DEFAULTS.budget,
    seed: int = DEFAULTS.seed,
) -> Anchors:
    """Average each source word's vectors, and those of the target words linked to it.

    Only one-to-one links are used, and words are split by the tokenizer of the links. Duplicates,
    and pairs that the check of the corpus is sure are wrong, are left out and counted in `report`.
    Work is cached, so an interrupted call resumes. The defaults are the paper's word-level
    settings.

    Args:
        corpus: The parallel text.
        links: Its word links, from `align` or `read_links`.
        source_model: A Hugging Face encoder: a hub name, `name@revision` or a folder. Or an
            .hdf5 file of ELMo weights, with its options file beside it.
        target_model: Likewise, for the target language.
        device: `auto` (CUDA, else MPS, else the CPU), or a torch device.
        allow_swapped: Accept two encoders whose tokenizers each suit the other side better.
        scheduler: A Dask client or a scheduler's address, to encode on its workers.
        layers: Layers to average; 0 is the embeddings. By default the top four.
        max_length: Sentences are cut after this many pieces.
        subwords: Pool the pieces of a split word, where the paper leaves it out.
        min_count: The fewest links that give a word an anchor.
        max_count: The most occurrences averaged for a word.
        quota: Encode only enough sentences to give each word this many occurrences.
        senses: Also split frequent words into senses.
        sense_method: The paper's knee, or only splits whose translations differ.
        sense_threshold: Only words with more links than this are clustered.
        sense_quota: The quota of the words to be clustered.
        stop_words: Words never clustered: a list, or a language. By default the source's.
        disjoint: Take the anchors from half the pairs, the candidates from the rest.
        selection: The order in which sentences are taken.
        budget: Stop after this many pieces.
        seed: The seed of every random choice.

    Returns:
        The anchors, for `fit_mapping`.

    Example:
        >>> corpus = il.load_corpus(["sample"], "en", "de")
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> anchors = il.build_anchors(corpus, il.align(corpus), model, model, quota=2)
        >>> anchors.words.table.set_index("word").loc["house", "translation"]
        'haus'
        >>> anchors.words.x.shape[1]
        384
    """
    options = DEFAULTS.changed(
        layers=layers,
        max_length=max_length,
        subwords=subwords,
        min_count=min_count,
        max_count=max_count,
        quota=quota,
        senses=senses,
        sense_method=sense_method,
        sense_threshold=sense_threshold,
        sense_quota=sense_quota,
        stop_words=stop_words,
        disjoint=disjoint,
        selection=selection,
        budget=budget,
        seed=seed,
    )
    if not isinstance(scheduler, str | None) and not hasattr(scheduler, "submit"):
        found = type(scheduler).__name__
        raise InputError(f"`scheduler` must be a Dask client or an address, not {found}")
    encoders = _load_encoders(source_model, target_model, options, device)
    source_rules, target_rules = rules_for_links(corpus, links)
    screening, options = _check_inputs(corpus, links, encoders, options, allow_swapped)

    settings = options.model_dump()
    settings["source_model"] = encoders[0].name
    settings["target_model"] = encoders[1].name
    settings["encoder_keys"] = [encoder.key for encoder in encoders]
    if any(encoder.spec.precision == "bfloat16" for encoder in encoders):
        settings["precision"] = "bfloat16"
    screened = [screening.kept, screening.left_out] if screening.left_out else []
    key = digest(
        [STAGE_VERSION, DISJOINT_VERSION] if options.disjoint else STAGE_VERSION,
        settings | rules_to_settings(source_rules, target_rules),
        sorted(stop_list(options.stop_words, source_rules)) if options.senses else None,
        [as_given(corpus.source), as_given(corpus.target)],
        [links.pair, links.source, links.target, links.pairs, links.tokenizer],
        *screened,
    )

    def compute() -> Arrays:
        plan = Plan(corpus, links, encoders, options, screening)
        plan.encode(scheduler)
        # The tokenizer may have recognized a language that the corpus does not name.
        rules = rules_to_settings(rules_of(plan.source.words), rules_of(plan.target.words))
        return to_arrays(average_anchors(plan, settings | rules))

    return from_arrays(cached("anchors", key, compute))
