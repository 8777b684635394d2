"""A tokenizer's fertility, premium and unknown tokens on parallel texts."""

from collections.abc import Iterable, Mapping
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.compute.cache import digest
from isolingua.compute.tokenization import token_ids
from isolingua.errors import InputError, warn
from isolingua.lm.inputs import as_texts, compose, require_same_ids
from isolingua.lm.metrics import require_parallel, require_reference, warn_of_void
from isolingua.lm.token_counts import as_tokenizer, count_tokens
from isolingua.text.words import tokenize

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase


@type_checked
def tokenizer_statistics(
    texts: Mapping[str, Iterable[str]] | pd.DataFrame,
    tokenizer: "str | Path | PreTrainedTokenizerBase | PreTrainedModel",
    reference: str = "en",
) -> pd.DataFrame:
    """Measure a tokenizer's fertility and premium in each language, without loading any weights.

    Args:
        texts: The parallel texts of each language, as `read_texts` and `load_multiparallel` give.
        tokenizer: A tokenizer, or a model of any kind that has one: a hub name, `name@revision`,
            a folder or an object.
        reference: The language that `premium` compares with.

    Returns:
        A row a language. The table's `attrs` hold a `signature`, with a digest of the vocabulary.

        ===============  =======================================================================
        `texts`          the rows counted; one that is empty in any language is left out in all
        `characters`     as `score` counts them
        `words`          by ICU's rules, which also segment Chinese and Thai; punctuation counts
        `tokens`         without start, end or other special tokens
        `fertility`      tokens over words
        `premium`        tokens over the reference language's tokens
        `unknown`        unknown tokens, and letters that get no token
        `unknown_share`  `unknown` over all tokens and such letters, from 0 to 1
        ===============  =======================================================================

        An unknown token may stand for a whole phrase, so any make `fertility` and `premium` NaN.

    Example:
        >>> texts = {"en": ["Good day"], "de": ["Guten Tag"]}
        >>> il.tokenizer_statistics(texts, "distilbert/distilgpt2")["premium"].to_dict()
        {'en': 1.0, 'de': 1.5}
    """
    parallel = _complete_rows(texts, reference)
    loaded = as_tokenizer(tokenizer)
    rows = [_count_language(loaded, lines, language) for language, lines in parallel.items()]
    table = pd.DataFrame(rows, index=pd.Index(list(parallel), name="language"))
    tokens = table["tokens"].where(table["unknown"] == 0)
    table.insert(4, "fertility", tokens / table["words"])
    table.insert(5, "premium", tokens / tokens[reference])
    table.loc[reference, "premium"] = 1.0  # by definition, even if its count is void

    name = Path(loaded.name_or_path).name or type(loaded).__name__
    vocabulary = digest(sorted(loaded.get_vocab().items()))
    table.attrs = {"signature": f"tokenizer:{name}|vocabulary:{vocabulary[:7]}|words:icu"}
    warn_of_void({f"in {language}": count for language, count in table["unknown"].items()})
    return table


def _count_language(
    tokenizer: "PreTrainedTokenizerBase", lines: list[str], language: str
) -> dict[str, float]:
    """Count the characters, words, tokens and unknown tokens of one language."""
    counts = count_tokens(tokenizer, lines, token_ids(tokenizer, lines))
    units = counts.tokens.sum() + counts.dropped_letters.sum()
    return {
        "texts": len(lines),
        "characters": sum(map(len, lines)),
        "words": len(tokenize(lines, "icu", str(language)).ids),
        "tokens": counts.tokens.sum(),
        "unknown": counts.unknown.sum(),
        "unknown_share": counts.unknown.sum() / max(units, 1),
    }


def _as_lines(column: Iterable[str], name: str) -> list[str]:
    """Return one language's texts as strings. A table's missing cell is an empty text."""
    if isinstance(column, str | Mapping | pd.DataFrame) or not isinstance(column, Iterable):
        found = "one string" if isinstance(column, str) else f"a {type(column).__name__}"
        raise InputError(
            f"{name} must be a list of texts, not {found}; read_texts() reads them from files"
        )
    cells = pd.Series(list(column), dtype=object)
    return compose(as_texts(name, cells.where(cells.notna(), "")))


def _complete_rows(
    texts: Mapping[str, Iterable[str]] | pd.DataFrame, reference: str
) -> dict[str, list[str]]:
    """Check that the texts are parallel, and keep the rows that have text in every language."""
    if isinstance(texts, pd.DataFrame) and not texts.columns.is_unique:
        raise InputError("texts has two columns of one name; give each language its own")
    columns = {name: _as_lines(column, f"texts[{name!r}]") for name, column in texts.items()}
    require_reference(reference, columns)
    require_parallel(columns)
    require_same_ids(dict(texts.items()))

    has_text = np.array([[bool(line.strip()) for line in lines] for lines in columns.values()])
    complete = np.asarray(has_text.all(axis=0))
    if not complete.any():
        raise InputError("no row has text in every language")
    partial_rows = np.flatnonzero(has_text.any(axis=0) & ~complete)
    if len(partial_rows):
        warn(
            f"{len(partial_rows):,} of {len(complete):,} rows are empty in some languages, first "
            f"row {partial_rows[0]} (from 0), and are left out in all"
        )
    return {language: list(compress(lines, complete)) for language, lines in columns.items()}
