"""Read one text's log-probabilities, in the formats of vLLM, OpenAI and lm-evaluation-harness."""

import math
import re
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from isolingua.errors import InputError

# What may stand before the text in a prompt: nothing, or a start token such as <s> or [CLS].
_SPECIAL_TOKEN = re.compile(r"(<\S+>|\[[A-Z]+\])?")
_ASK_FOR_THE_PROMPT = "ask a completions endpoint for echo and logprobs, or for prompt_logprobs"

# llama-cpp-python's ids hold a UUID with its hyphens. Those of vLLM and OpenAI do not.
_LLAMA_CPP_ID = re.compile(r"cmpl-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LLAMA_CPP_FAULT = (
    "comes from llama-cpp-python, or a server like it, whose echo cannot be used: with a start "
    "token it drops the first token's log-probability, and without one it reads each from the "
    "wrong position. Compute them from the model's logits, and pass those lists"
)


@dataclass(frozen=True)
class TextLogprobs:
    """One text's log-probabilities, in a form that is common to all sources.

    Attributes:
        total: Their sum, if the source gives no more.
        values: One for each token. The first may be None.
        ranks, spellings: Each token's rank and text, if the source gives them.
        start_token: Whether the text's first token was scored, if the format itself says so.
    """

    total: float | None = None
    values: list[float | None] | None = None
    ranks: list[Any] | None = None
    spellings: list[Any] | None = None
    start_token: bool | None = None


def get_field(source: Any, name: str) -> Any:
    """Get a key of a server's JSON, or the attribute of that name on a client's object."""
    return source.get(name) if isinstance(source, Mapping) else getattr(source, name, None)


def to_python(source: Any) -> Any:
    """Convert an array or a tensor to Python's own numbers and lists."""
    return source.tolist() if hasattr(source, "tolist") else source


def _as_logprob(value: Any) -> float | None:
    """Convert a number to a float, and NaN to None; refuse anything else."""
    value = to_python(value)
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"holds {reprlib.repr(value)} where a log-probability should be")
    return None if math.isnan(value) else float(value)


def read_logprobs(source: Any, text: str) -> TextLogprobs:
    """Detect the format by its fields, and read it.

    An error's message is a predicate, such as "holds no …": the caller puts the entry's name first.
    """
    source = to_python(source)
    if source is None or isinstance(source, Real | str | bytes):
        return TextLogprobs(total=_as_logprob(source))
    if get_field(source, "choices") is not None:
        return _read_response(source, text)
    if get_field(source, "filtered_resps") is not None:
        return _read_harness(source, text)
    if get_field(source, "prompt_logprobs") is not None:
        return _read_vllm(source, text)
    if get_field(source, "token_logprobs") is not None:
        return _read_echo(source, text)
    if get_field(source, "logprobs") is not None:
        return _read_echo(get_field(source, "logprobs"), text, echoed=get_field(source, "text"))
    if isinstance(source, Mapping) or not hasattr(source, "__len__"):
        raise InputError(f"holds no log-probabilities of its prompt; {_ASK_FOR_THE_PROMPT}")
    return _read_list(list(source))


def _read_list(entries: list[Any], token_ids: list[int] | None = None) -> TextLogprobs:
    """Read a list of numbers, or vLLM's list of the candidate tokens at each position."""
    if len(entries) == 2 and isinstance(entries[1], bool):  # lm-eval's (total, is_greedy)
        return TextLogprobs(total=_as_logprob(entries[0]))
    if any(isinstance(entry, Mapping) or hasattr(entry, "logprob") for entry in entries):
        tokens = _pick_prompt_tokens(entries, token_ids)
        return TextLogprobs(
            values=[_as_logprob(get_field(token, "logprob")) for token in tokens],
            ranks=[get_field(token, "rank") for token in tokens],
            spellings=[get_field(token, "decoded_token") for token in tokens],
        )
    return TextLogprobs(values=[_as_logprob(entry) for entry in entries])


def _pick_prompt_tokens(entries: list[Any], token_ids: list[int] | None) -> list[Any]:
    """Pick the prompt's own token at each position, where vLLM lists the likeliest ones too."""
    if token_ids is not None and len(token_ids) != len(entries):
        raise InputError(f"has {len(token_ids):,} tokens, but {len(entries):,} log-probabilities")
    sizes = [len(entry) for entry in entries if isinstance(entry, Mapping) and entry]
    fewest = min(sizes, default=0)
    tokens = []
    for position, entry in enumerate(entries):
        if not isinstance(entry, Mapping) or "logprob" in entry or not entry:
            token = entry
        elif token_ids is None:
            token = _pick_first_candidate(list(entry.values()), fewest)
        else:
            wanted = token_ids[position]
            token = entry.get(wanted, entry.get(str(wanted)))
        tokens.append({"logprob": token} if isinstance(token, Real) else token)
    return tokens


def _pick_first_candidate(candidates: list[Any], fewest: int) -> Any:
    """Pick the prompt's token without its id; refuse if the candidates have been reordered.

    vLLM puts the prompt's token first. If that is not among the top ones, the position has one
    candidate more than the `fewest`.
    """
    if len(candidates) == 1:
        return candidates[0]
    ranks = [get_field(candidate, "rank") for candidate in candidates]
    is_ordered = None not in ranks and ranks[1:] == sorted(ranks[1:])
    if not is_ordered or len(candidates) > fewest and ranks[0] < ranks[-1]:
        raise InputError(
            "lists several tokens at a position, and does not say which is the text's; pass "
            "vLLM's whole output with its prompt_token_ids, or ask for prompt_logprobs=0"
        )
    return candidates[0]


def _wrong_text_error(found: str, text: str) -> InputError:
    """Build the error for an entry that belongs to another text."""
    return InputError(f"is for {found[:60]!r}, but its text is {text[:60]!r}")


def _find_continuation(prompt: str, text: str) -> str:
    """Return what follows the text in the prompt; refuse more than a start token before it."""
    if prompt.startswith(text):
        return prompt.removeprefix(text)
    for match in re.finditer(re.escape(text), prompt):
        if _SPECIAL_TOKEN.fullmatch(prompt[: match.start()].strip()):
            return prompt[match.end() :]
    raise _wrong_text_error(prompt, text)


def _read_vllm(output: Any, text: str) -> TextLogprobs:
    """Read vLLM's output for one prompt, which must be the text."""
    prompt = get_field(output, "prompt")
    if isinstance(prompt, str) and text and _find_continuation(prompt, text):
        raise _wrong_text_error(prompt, text)
    return _read_list(
        list(get_field(output, "prompt_logprobs")), get_field(output, "prompt_token_ids")
    )


def _read_response(response: Any, text: str) -> TextLogprobs:
    """Read a whole response of a completions endpoint."""
    if _LLAMA_CPP_ID.fullmatch(str(get_field(response, "id"))):
        raise InputError(_LLAMA_CPP_FAULT)
    choices = get_field(response, "choices")
    if len(choices) != 1:
        raise InputError(f"has {len(choices)} choices; give one response or one choice a text")
    choice = choices[0]
    if get_field(choice, "prompt_logprobs") is not None or get_field(choice, "logprobs") is None:
        return read_logprobs(choice, text)
    prompt_size = get_field(get_field(response, "usage"), "prompt_tokens")
    return _read_echo(get_field(choice, "logprobs"), text, get_field(choice, "text"), prompt_size)


def _read_echo(
    logprobs: Any, text: str, echoed: str | None = None, prompt_size: int | None = None
) -> TextLogprobs:
    """Read a completion that echoes its prompt, and drop the tokens that it went on to generate."""
    values = get_field(logprobs, "token_logprobs")
    if values is None:
        raise InputError(
            "has no token_logprobs, so it may score only the generated tokens, as a chat does; "
            f"{_ASK_FOR_THE_PROMPT}"
        )
    spellings = get_field(logprobs, "tokens")
    if spellings is None or len(spellings) != len(values):
        raise InputError(
            "needs one of `tokens` for each of its `token_logprobs`; or pass that list alone, "
            "if it holds the text's tokens and no others"
        )
    spellings = [str(token).replace("▁", " ") for token in spellings]
    if not text:
        return TextLogprobs(values=[])
    generated = _find_continuation(echoed, text) if echoed else ""
    if prompt_size is None:
        prompt_size = _count_prompt_tokens(spellings, text, echoed)
    if len(values) < prompt_size:
        raise InputError(
            f"has {len(values):,} log-probabilities for a prompt of {prompt_size:,} tokens; "
            f"{_ASK_FOR_THE_PROMPT}"
        )
    last_and_generated = spellings[prompt_size - 1 :]
    if last_and_generated[0] and "".join(last_and_generated) == generated:
        raise InputError(_LLAMA_CPP_FAULT)  # its usage counts a start token that is not listed
    numbers = [_as_logprob(value) for value in values[:prompt_size]]
    return TextLogprobs(values=numbers, spellings=spellings[:prompt_size])


def _count_prompt_tokens(spellings: list[str], text: str, echoed: str | None) -> int:
    """Count the prompt's tokens by matching the generated ones from the end.

    The prompt's own tokens may not spell it, since a piece of a character has no spelling.
    """
    spelled = "".join(spellings)
    whole = spelled if text in spelled else echoed
    if whole:
        generated = _find_continuation(whole, text)
        for size in range(len(spellings), 0, -1):
            if "".join(spellings[size:]) == generated:
                return size
    raise InputError(
        f"does not show where the text {text[:60]!r} ends among its tokens; "
        "pass the whole response, with its usage"
    )


def _as_list(source: Any) -> list[Any]:
    """Return a dict's values, a list's items, or a single value in a list."""
    if isinstance(source, Mapping):
        return list(source.values())
    if isinstance(source, Iterable) and not isinstance(source, str):
        return list(source)
    return [source]


def _read_harness(sample: Any, text: str) -> TextLogprobs:
    """Read a sample of lm-evaluation-harness, whose files hold their numbers as strings."""
    responses = _as_list(get_field(sample, "filtered_resps"))
    if len(responses) != 1:
        raise InputError("is not a sample of a loglikelihood_rolling task, which has one response")
    for request in _as_list(get_field(sample, "arguments") or []):
        arguments = [str(argument) for argument in _as_list(request)]
        if arguments not in ([text], ["", text]):
            raise _wrong_text_error(" + ".join(arguments), text)
    try:
        total = float(_as_list(responses[0])[0])
    except (IndexError, TypeError, ValueError):
        raise InputError(f"has the response {reprlib.repr(responses[0])}, not a number") from None
    return TextLogprobs(total=_as_logprob(total), start_token=True)
