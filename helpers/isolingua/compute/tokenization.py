"""Load a model's tokenizer, and probe which tokens it adds and which text it cannot read."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from isolingua.compute.models import (
    TOKENIZER_CONFIGS,
    Checkpoint,
    explain_errors,
    quiet_transformers,
)
from isolingua.errors import InputError

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

# Files that hold a whole vocabulary, whatever the tokenizer's class.
_VOCABULARY_FILE = re.compile(r"tokenizer[.\d]*\.json|tekken\.json|.*\.model(\.v\w+)?")
_SAVE_ADVICE = "save the tokenizer there with save_pretrained()"
TEXTS_PER_CALL = 4096  # a fast tokenizer keeps offsets and masks for each text of a call


def load_tokenizer(checkpoint: Checkpoint, **options: bool) -> "PreTrainedTokenizerBase":
    """Load the checkpoint's tokenizer; for an adapter that has none, its base model's.

    Where files are missing, transformers makes up a tokenizer with no vocabulary. That is refused.
    """
    if checkpoint.base is not None and not any(map(checkpoint.has, TOKENIZER_CONFIGS)):
        checkpoint = checkpoint.base
    try:
        tokenizer = checkpoint.load("AutoTokenizer", **options)
    except InputError as error:
        needs_package = isinstance(error.__cause__, ImportError)
        is_folder = checkpoint.commit is None
        if is_folder and not needs_package and not _may_hold_a_vocabulary(checkpoint):
            raise InputError(f"{checkpoint.name}: has no tokenizer files; {_SAVE_ADVICE}") from None
        raise
    missing = _list_missing_files(checkpoint, tokenizer)
    if missing:
        advice = "the hub is out of reach" if checkpoint.offline else _SAVE_ADVICE
        listed = ", ".join(missing)
        raise InputError(f"{checkpoint.name}: lacks the tokenizer files ({listed}); {advice}")
    require_vocabulary(tokenizer)
    return tokenizer


def _may_hold_a_vocabulary(checkpoint: Checkpoint) -> bool:
    """Test whether any file of the folder is named like a vocabulary."""
    names = [path.name for path in checkpoint.folder.iterdir()]
    return any(_VOCABULARY_FILE.fullmatch(name) or "vocab" in name for name in names)


def _list_missing_files(checkpoint: Checkpoint, tokenizer: "PreTrainedTokenizerBase") -> list[str]:
    """List the vocabulary files that the tokenizer's class needs and the folder lacks."""
    present = {path.name for path in checkpoint.folder.iterdir()}
    if any(map(_VOCABULARY_FILE.fullmatch, present)):
        return []
    names = tokenizer.vocab_files_names
    needed = [names[kind] for kind in ("vocab_file", "merges_file") if kind in names]
    if not needed and "tokenizer_file" in names:
        needed = [names["tokenizer_file"]]
    return [name for name in needed if name not in present]


def require_vocabulary(tokenizer: "PreTrainedTokenizerBase") -> None:
    """Refuse a tokenizer that has nothing but special tokens."""
    _find_readable_text(tokenizer)


def _tokenizer_name(tokenizer: "PreTrainedTokenizerBase") -> str:
    return tokenizer.name_or_path or type(tokenizer).__name__


def _find_readable_text(tokenizer: "PreTrainedTokenizerBase") -> str:
    """Find a text in the tokenizer's vocabulary, whatever its script, to probe it with."""
    with explain_errors(f"{_tokenizer_name(tokenizer)}: the tokenizer does not work"):
        special = set(tokenizer.all_special_ids)
        for token in range(len(tokenizer)):
            text = "" if token in special else tokenizer.decode([token], skip_special_tokens=True)
            if any(map(str.isalnum, text)) and set(token_ids(tokenizer, [text])[0]) - special:
                return text
    name = _tokenizer_name(tokenizer)
    raise InputError(f"{name}: the tokenizer has no vocabulary, as when its files are missing")


def token_ids(tokenizer: "PreTrainedTokenizerBase", texts: Sequence[str]) -> list[list[int]]:
    """Tokenize without special tokens. A text that spells one out, such as `<s>`, stays text."""
    ids: list[list[int]] = []
    with (
        explain_errors(f"{_tokenizer_name(tokenizer)}: the tokenizer fails on this text"),
        quiet_transformers(),
    ):
        for first in range(0, len(texts), TEXTS_PER_CALL):
            part = list(texts[first : first + TEXTS_PER_CALL])
            encoded = tokenizer(part, add_special_tokens=False, split_special_tokens=True)
            ids += encoded["input_ids"]
    return ids


def added_ids(tokenizer: "PreTrainedTokenizerBase") -> tuple[list[int], list[int]]:
    """Return the special tokens that the tokenizer puts before a text, and those after it."""
    text = _find_readable_text(tokenizer)
    inner = token_ids(tokenizer, [text])[0]
    with quiet_transformers():
        whole = tokenizer(text, split_special_tokens=True)["input_ids"]
    for start in range(len(whole)):
        end = start + len(inner)
        if whole[start:end] == inner:
            return whole[:start], whole[end:]
    raise InputError(
        f"{_tokenizer_name(tokenizer)}: the tokenizer changes a text as it adds special tokens"
    )


def unknown_ids(tokenizer: "PreTrainedTokenizerBase") -> set[int]:
    """Return the ids of the unknown token, even where only the tokenizer's backend declares it."""
    ids = {tokenizer.unk_token_id}
    if getattr(tokenizer, "is_fast", False):
        model = tokenizer.backend_tokenizer.model
        if getattr(model, "unk_token", None):
            ids.add(model.token_to_id(model.unk_token))
        elif type(model).__name__ == "Unigram" and tokenizer.unk_token_id is None:
            ids.add(json.loads(tokenizer.backend_tokenizer.to_str())["model"]["unk_id"])
    return ids - {None}


def dropped_characters(tokenizer: "PreTrainedTokenizerBase", texts: Iterable[str]) -> set[str]:
    """Find the letters and digits that get no token at all, not even the unknown one."""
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
