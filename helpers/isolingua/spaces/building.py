"""From linked text to anchors: the two entry points, their arguments and their cache key."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, ParamSpec, TypeVar

from isolingua.arguments import require_type
from isolingua.checked import require
from isolingua.compute.cache import cached, digest
from isolingua.encoding.encoders import load_encoder
from isolingua.encoding.interface import Encoder
from isolingua.io.store import Arrays
from isolingua.spaces.anchors import Anchors, from_arrays, to_arrays
from isolingua.spaces.averaging import average
from isolingua.spaces.encoder_order import warn_if_swapped
from isolingua.spaces.inputs import require_device, require_scheduler
from isolingua.spaces.options import AnchorOptions
from isolingua.spaces.plan import Plan, stop_list
from isolingua.spaces.word_rules import rules_for_links, rules_of, to_settings
from isolingua.text.checks import warn_about_corpus
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links

if TYPE_CHECKING:
    from distributed import Client

STAGE_VERSION = 1

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def _arguments_checked(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """`type_checked` for all but the options, which `AnchorOptions` checks and converts.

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


def _options_among(arguments: Mapping[str, Any]) -> AnchorOptions:
    values = {name: arguments[name] for name in AnchorOptions.model_fields}
    return AnchorOptions(**values)


def _load_encoders(
    source_model: str | Path, target_model: str | Path, options: AnchorOptions, device: str
) -> tuple[Encoder, Encoder]:
    require_device(device)
    source = load_encoder(source_model, options.layers, options.max_length, device)
    if target_model == source_model:
        return source, source
    return source, load_encoder(target_model, options.layers, options.max_length, device)


@_arguments_checked
def plan_anchors(
    corpus: Corpus,
    links: Links,
    source_model: str | Path,
    target_model: str | Path,
    *,
    device: str = "auto",
    layers: Sequence[int] | None = None,
    max_length: int = 150,
    subwords: bool = False,
    min_count: int = 5,
    max_count: int = 10_000,
    quota: int | Literal["all"] = "all",
    senses: bool = False,
    sense_method: Literal["knee", "translations"] = "knee",
    sense_threshold: int = 100,
    sense_quota: int = 100,
    stop_words: str | Sequence[str] = "en",
    disjoint: bool = False,
    selection: Literal["greedy", "random"] = "greedy",
    budget: int | None = None,
    seed: int = 0,
) -> Plan:
    """What `build_anchors` would encode, and what that would cost. It loads no weights.

    Each argument means what it means to `build_anchors`, and has the same default.
    """
    options = _options_among(locals())
    encoders = _load_encoders(source_model, target_model, options, device)
    warn_about_corpus(corpus, links.tokenizer)
    warn_if_swapped(corpus, encoders, rules_for_links(corpus, links))
    return Plan(corpus, links, encoders, options)


@_arguments_checked
def build_anchors(
    corpus: Corpus,
    links: Links,
    source_model: str | Path,
    target_model: str | Path,
    *,
    device: str = "auto",
    scheduler: "Client | str | None" = None,
    layers: Sequence[int] | None = None,
    max_length: int = 150,
    subwords: bool = False,
    min_count: int = 5,
    max_count: int = 10_000,
    quota: int | Literal["all"] = "all",
    senses: bool = False,
    sense_method: Literal["knee", "translations"] = "knee",
    sense_threshold: int = 100,
    sense_quota: int = 100,
    stop_words: str | Sequence[str] = "en",
    disjoint: bool = False,
    selection: Literal["greedy", "random"] = "greedy",
    budget: int | None = None,
    seed: int = 0,
) -> Anchors:
    """Average each source word's vectors, and those of the target words linked to it.

    Only one-to-one links are used, and words are split by the tokenizer of the links. Work is
    cached, so an interrupted call resumes. Warns if the two encoders seem to be swapped. The
    defaults are the paper's word-level settings.

    Args:
        source_model: A Hugging Face encoder: a hub name, `name@revision` or a folder. Or an
            .hdf5 file of ELMo weights, with its options file beside it.
        target_model: Likewise, for the target language.
        device: `auto` (CUDA, else MPS, else the CPU), or a torch device.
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
        stop_words: Words never clustered: a list, or a language of the stop-words package.
        disjoint: Take the anchors from half the pairs, the candidates from the rest.
        selection: The order in which sentences are taken.
        budget: Stop after this many pieces.
        seed: The seed of every random choice.
    """
    options = _options_among(locals())
    require_scheduler(scheduler)
    encoders = _load_encoders(source_model, target_model, options, device)
    source_rules, target_rules = rules_for_links(corpus, links)
    warn_about_corpus(corpus, links.tokenizer)
    warn_if_swapped(corpus, encoders, (source_rules, target_rules))

    settings = options.model_dump()
    settings["source_model"] = encoders[0].name
    settings["target_model"] = encoders[1].name
    settings["encoder_keys"] = [encoder.key for encoder in encoders]
    key = digest(
        STAGE_VERSION,
        settings | to_settings(source_rules, target_rules),
        sorted(stop_list(options.stop_words, source_rules)) if options.senses else None,
        [list(corpus.source), list(corpus.target)],
        [links.pair, links.source, links.target, links.pairs, links.tokenizer],
    )

    def compute() -> Arrays:
        plan = Plan(corpus, links, encoders, options)
        plan.encode(scheduler)
        # The tokenizer may have recognized a language that the corpus does not name.
        rules = to_settings(rules_of(plan.source.words), rules_of(plan.target.words))
        return to_arrays(average(plan, settings | rules))

    return from_arrays(cached("anchors", key, compute))
