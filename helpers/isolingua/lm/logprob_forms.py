"""One text's log-probabilities, in the forms that servers and evaluation tools give them."""

import math
import re
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from isolingua.errors import InputError

_SPECIAL_TOKEN = re.compile(r"(<\S+>|\[[A-Z]+\])?")
_ASK_FOR_THE_PROMPT = "ask a completions endpoint for echo and logprobs, or for prompt_logprobs"


@dataclass(frozen=True)
class Answer:
    """What is known of one text: a `total`, or a value a token, of which the first may be None.

    Attributes:
        ranks, spellings: Each token's rank and text, if the source gives them.
        start_token: Whether the text's first token was scored, if the form itself says so.
    """

    total: float | None = None
    values: list[float | None] | None = None
    ranks: list[Any] | None = None
    spellings: list[Any] | None = None
    start_token: bool | None = None


def field(source: Any, name: str) -> Any:
    """A client's objects have as attributes what the server's JSON has as keys."""
    return source.get(name) if isinstance(source, Mapping) else getattr(source, name, None)


def plain(source: Any) -> Any:
    """An array or a tensor as Python's own numbers and lists."""
    return source.tolist() if hasattr(source, "tolist") else source


def _number(value: Any) -> float | None:
    value = plain(value)
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"holds {reprlib.repr(value)} where a log-probability should be")
    return None if math.isnan(value) else float(value)


def read_answer(source: Any, text: str) -> Answer:
    """Tell the form by its fields. An error's message goes on from the name of the source."""
    source = plain(source)
    if source is None or isinstance(source, Real | str | bytes):
        return Answer(total=_number(source))
    if field(source, "choices") is not None:
        return _from_response(source, text)
    if field(source, "filtered_resps") is not None:
        return _from_harness(source, text)
    if field(source, "prompt_logprobs") is not None:
        return _from_vllm(source, text)
    if field(source, "token_logprobs") is not None:
        return _from_echo(source, text)
    if field(source, "logprobs") is not None:
        return _from_echo(field(source, "logprobs"), text, echoed=field(source, "text"))
    if isinstance(source, Mapping) or not hasattr(source, "__len__"):
        raise InputError(f"holds no log-probabilities of its prompt; {_ASK_FOR_THE_PROMPT}")
    return _from_list(list(source))


def _from_list(entries: list[Any], token_ids: list[int] | None = None) -> Answer:
    if len(entries) == 2 and isinstance(entries[1], bool):  # lm-eval's (total, is_greedy)
        return Answer(total=_number(entries[0]))
    if any(isinstance(entry, Mapping) or hasattr(entry, "logprob") for entry in entries):
        tokens = _prompt_tokens(entries, token_ids)
        return Answer(
            values=[_number(field(token, "logprob")) for token in tokens],
            ranks=[field(token, "rank") for token in tokens],
            spellings=[field(token, "decoded_token") for token in tokens],
        )
    return Answer(values=[_number(entry) for entry in entries])


def _prompt_tokens(entries: list[Any], token_ids: list[int] | None) -> list[Any]:
    """The prompt's own token at each position, where vLLM lists the likeliest ones beside it."""
    if token_ids is not None and len(token_ids) != len(entries):
        raise InputError(f"has {len(token_ids):,} tokens, but {len(entries):,} log-probabilities")
    sizes = [len(entry) for entry in entries if isinstance(entry, Mapping) and entry]
    fewest = min(sizes, default=0)
    tokens = []
    for position, entry in enumerate(entries):
        if not isinstance(entry, Mapping) or "logprob" in entry or not entry:
            token = entry
        elif token_ids is None:
            token = _first_candidate(list(entry.values()), fewest)
        else:
            wanted = token_ids[position]
            token = entry.get(wanted, entry.get(str(wanted)))
        tokens.append({"logprob": token} if isinstance(token, Real) else token)
    return tokens


def _first_candidate(candidates: list[Any], fewest: int) -> Any:
    """vLLM puts the prompt's token first, and adds a candidate if that is not among the top."""
    if len(candidates) == 1:
        return candidates[0]
    ranks = [field(candidate, "rank") for candidate in candidates]
    is_ordered = None not in ranks and ranks[1:] == sorted(ranks[1:])
    if not is_ordered or len(candidates) > fewest and ranks[0] < ranks[-1]:
        raise InputError(
            "lists several tokens at a position, and does not say which is the text's; pass "
            "vLLM's whole output with its prompt_token_ids, or ask for prompt_logprobs=0"
        )
    return candidates[0]


def _another_text(found: str, text: str) -> InputError:
    return InputError(f"is for {found[:60]!r}, but its text is {text[:60]!r}")


def _after_text(prompt: str, text: str) -> str:
    """What follows the text in a prompt that has at most a start token before it."""
    if prompt.startswith(text):
        return prompt.removeprefix(text)
    for match in re.finditer(re.escape(text), prompt):
        if _SPECIAL_TOKEN.fullmatch(prompt[: match.start()].strip()):
            return prompt[match.end() :]
    raise _another_text(prompt, text)


def _from_vllm(output: Any, text: str) -> Answer:
    prompt = field(output, "prompt")
    if isinstance(prompt, str) and text and _after_text(prompt, text):
        raise _another_text(prompt, text)
    return _from_list(list(field(output, "prompt_logprobs")), field(output, "prompt_token_ids"))


def _from_response(response: Any, text: str) -> Answer:
    choices = field(response, "choices")
    if len(choices) != 1:
        raise InputError(f"has {len(choices)} choices; give one response or one choice a text")
    choice = choices[0]
    if field(choice, "prompt_logprobs") is not None or field(choice, "logprobs") is None:
        return read_answer(choice, text)
    prompt_size = field(field(response, "usage"), "prompt_tokens")
    return _from_echo(field(choice, "logprobs"), text, field(choice, "text"), prompt_size)


def _from_echo(
    logprobs: Any, text: str, echoed: str | None = None, prompt_size: int | None = None
) -> Answer:
    """A completion that echoes its prompt, without the tokens that it went on to generate."""
    values = field(logprobs, "token_logprobs")
    if values is None:
        raise InputError(
            "has no token_logprobs, so it may score only the generated tokens, as a chat does; "
            f"{_ASK_FOR_THE_PROMPT}"
        )
    spellings = field(logprobs, "tokens")
    if spellings is None or len(spellings) != len(values):
        raise InputError(
            "needs one of `tokens` for each of its `token_logprobs`; or pass that list alone, "
            "if it holds the text's tokens and no others"
        )
    spellings = [str(token).replace("▁", " ") for token in spellings]
    if not text:
        return Answer(values=[])
    if echoed:
        _after_text(echoed, text)
    if prompt_size is None:
        prompt_size = _prompt_size(spellings, text, echoed)
    if len(values) < prompt_size:
        raise InputError(
            f"has {len(values):,} log-probabilities for a prompt of {prompt_size:,} tokens; "
            f"{_ASK_FOR_THE_PROMPT}"
        )
    numbers = [_number(value) for value in values[:prompt_size]]
    return Answer(values=numbers, spellings=spellings[:prompt_size])


def _prompt_size(spellings: list[str], text: str, echoed: str | None) -> int:
    """How many of the tokens are the prompt's. Pieces of characters do not spell it exactly."""
    spelled = "".join(spellings)
    whole = spelled if text in spelled else echoed
    if whole:
        generated = _after_text(whole, text)
        for size in range(len(spellings), 0, -1):
            if "".join(spellings[size:]) == generated:
                return size
    raise InputError(
        f"does not show where the text {text[:60]!r} ends among its tokens; "
        "pass the whole response, with its usage"
    )


def _members(source: Any) -> list[Any]:
    if isinstance(source, Mapping):
        return list(source.values())
    return (
        list(source) if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    )


def _from_harness(sample: Any, text: str) -> Answer:
    """A line of lm-evaluation-harness's samples, whose files hold their numbers as strings."""
    responses = _members(field(sample, "filtered_resps"))
    if len(responses) != 1:
        raise InputError("is not a sample of a loglikelihood_rolling task, which has one response")
    for request in _members(field(sample, "arguments") or []):
        arguments = [str(argument) for argument in _members(request)]
        if arguments not in ([text], ["", text]):
            raise _another_text(" + ".join(arguments), text)
    try:
        total = float(_members(responses[0])[0])
    except (IndexError, TypeError, ValueError):
        raise InputError(f"has the response {reprlib.repr(responses[0])}, not a number") from None
    return Answer(total=_number(total), start_token=True)
