"""Loading a model's tokenizer, and finding out by trial what it adds and what it cannot read."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from isolingua.compute.models import (
    TOKENIZER_CONFIGS,
    Checkpoint,
    explained,
    quiet_transformers,
)
from isolingua.errors import InputError

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

# Files that hold a whole vocabulary, whatever the tokenizer's class.
_WHOLE_VOCABULARY = re.compile(r"tokenizer[.\d]*\.json|tekken\.json|.*\.model(\.v\w+)?")
_SAVE_IT = "save the tokenizer there with save_pretrained()"


def load_tokenizer(checkpoint: Checkpoint, **options: bool) -> "PreTrainedTokenizerBase":
    """The checkpoint's tokenizer; for an adapter that has none, its base model's.

    Where files are missing, transformers makes up a tokenizer with no vocabulary. That is refused.
    """
    if checkpoint.base is not None and not any(map(checkpoint.has, TOKENIZER_CONFIGS)):
        checkpoint = checkpoint.base
    try:
        tokenizer = checkpoint.load("AutoTokenizer", **options)
    except InputError as error:
        needs_package = isinstance(error.__cause__, ImportError)
        if checkpoint.local and not needs_package and not _may_hold_a_vocabulary(checkpoint):
            raise InputError(f"{checkpoint.name}: has no tokenizer files; {_SAVE_IT}") from None
        raise
    missing = _missing_files(checkpoint, tokenizer)
    if missing:
        advice = "the hub is out of reach" if checkpoint.offline else _SAVE_IT
        listed = ", ".join(missing)
        raise InputError(f"{checkpoint.name}: lacks the tokenizer files ({listed}); {advice}")
    require_vocabulary(tokenizer)
    return tokenizer


def _may_hold_a_vocabulary(checkpoint: Checkpoint) -> bool:
    names = [path.name for path in checkpoint.folder.iterdir()]
    return any(_WHOLE_VOCABULARY.fullmatch(name) or "vocab" in name for name in names)


def _missing_files(checkpoint: Checkpoint, tokenizer: "PreTrainedTokenizerBase") -> list[str]:
    present = {path.name for path in checkpoint.folder.iterdir()}
    if any(map(_WHOLE_VOCABULARY.fullmatch, present)):
        return []
    names = tokenizer.vocab_files_names
    needed = [names[kind] for kind in ("vocab_file", "merges_file") if kind in names]
    if not needed and "tokenizer_file" in names:
        needed = [names["tokenizer_file"]]
    return [name for name in needed if name not in present]


def require_vocabulary(tokenizer: "PreTrainedTokenizerBase") -> None:
    _ordinary_text(tokenizer)


def _name(tokenizer: "PreTrainedTokenizerBase") -> str:
    return tokenizer.name_or_path or type(tokenizer).__name__


def _ordinary_text(tokenizer: "PreTrainedTokenizerBase") -> str:
    """Some text that the tokenizer can read, whatever its script."""
    with explained(f"{_name(tokenizer)}: the tokenizer does not work"):
        special = set(tokenizer.all_special_ids)
        for token in range(len(tokenizer)):
            text = "" if token in special else tokenizer.decode([token], skip_special_tokens=True)
            if any(map(str.isalnum, text)) and set(token_ids(tokenizer, [text])[0]) - special:
                return text
    raise InputError(
        f"{_name(tokenizer)}: the tokenizer has no vocabulary, as when its files are missing"
    )


def token_ids(tokenizer: "PreTrainedTokenizerBase", texts: Sequence[str]) -> list[list[int]]:
    """Token ids with nothing added. A text that spells out a special token stays text."""
    ids: list[list[int]] = []
    with explained(f"{_name(tokenizer)}: the tokenizer fails on this text"), quiet_transformers():
        for first in range(0, len(texts), 4096):
            part = list(texts[first : first + 4096])
            encoded = tokenizer(part, add_special_tokens=False, split_special_tokens=True)
            ids += encoded["input_ids"]
    return ids


def added_ids(tokenizer: "PreTrainedTokenizerBase") -> tuple[list[int], list[int]]:
    """The tokens that the tokenizer itself puts before a text, and those that it puts after."""
    text = _ordinary_text(tokenizer)
    inner = token_ids(tokenizer, [text])[0]
    with quiet_transformers():
        whole = tokenizer(text, split_special_tokens=True)["input_ids"]
    for start in range(len(whole)):
        end = start + len(inner)
        if whole[start:end] == inner:
            return whole[:start], whole[end:]
    raise InputError(f"{_name(tokenizer)}: the tokenizer changes a text as it adds special tokens")


def unknown_ids(tokenizer: "PreTrainedTokenizerBase") -> set[int]:
    """The tokens that stand for what the tokenizer cannot read, declared as such or not."""
    ids = {tokenizer.unk_token_id}
    if getattr(tokenizer, "is_fast", False):
        model = tokenizer.backend_tokenizer.model
        if getattr(model, "unk_token", None):
            ids.add(model.token_to_id(model.unk_token))
        elif type(model).__name__ == "Unigram" and tokenizer.unk_token_id is None:
            ids.add(json.loads(tokenizer.backend_tokenizer.to_str())["model"]["unk_id"])
    return ids - {None}


def dropped_characters(tokenizer: "PreTrainedTokenizerBase", texts: Iterable[str]) -> set[str]:
    """The letters and digits that get no token at all, not even the unknown one."""
    characters = [character for character in set().union(*texts) if character.isalnum()]
    unknown = unknown_ids(tokenizer)
    dropped = set()
    for character, ids in zip(characters, token_ids(tokenizer, characters), strict=True):
        # A tokenizer may still mark the start of a word, with a sign that stands for a space.
        if unknown.isdisjoint(ids) and not tokenizer.decode(ids).strip(" ▁"):
            dropped.add(character)
    return dropped


def require_known_ids(rows: Iterable[Sequence[int]], vocabulary: int | None, model: str) -> None:
    """Refuse tokens for which the model has no embedding."""
    largest = max((max(row, default=0) for row in rows), default=0)
    if vocabulary and largest >= vocabulary:
        raise InputError(
            f"{model} knows {vocabulary:,} tokens, but the tokenizer gives token {largest:,}; "
            "use the tokenizer that the model was trained with"
        )
