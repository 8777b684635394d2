"""Match each language's losses by sentence, and fit the model of `methods/difficulty.py`."""

from collections.abc import Mapping
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from isolingua.arguments import require_type, type_checked
from isolingua.errors import InputError
from isolingua.lm.inputs import row_ids
from isolingua.lm.metrics import count_unknown, require_reference, warn_of_void
from isolingua.methods.difficulty import fit_difficulty

# Two languages are connected by this many shared sentences, since one alone gives no interval.
MIN_SHARED_SENTENCES = 2


@type_checked
def language_difficulty(
    scores: Mapping[str, pd.DataFrame] | pd.DataFrame, reference: str = "en"
) -> pd.DataFrame:
    """Estimate each language's difficulty by the paired model of Mielke et al. (2019).

    A sentence's bits are its content, times its language's difficulty, times some noise. The fit is
    weighted least squares on the logarithms. The interval is a jackknife over sentences, so it says
    nothing of other translators or other training runs.

    Args:
        scores: The table from `score` for each language, or one table of bits with a column a
            language. Rows are matched by their index. Any language may lack any row, or have NaN
            or 0 there, as long as shared sentences connect it to the reference. Tables of
            different lengths need ids: score a pandas Series that is indexed by sentence.
        reference: The language whose difficulty is 1.

    Returns:
        A row a language: its `difficulty`, the 95% interval `low` to `high`, and the `n` sentences
        that it shares with another language. The difficulty is a ratio: at 1.2, a language needs
        20% more bits than the reference for the same content. It is void, and so NaN, if the
        language or the reference has unknown tokens.

    Example:
        >>> bits = pd.DataFrame({"en": [10, 20, 30], "de": [12, 24, None]})
        >>> il.language_difficulty(bits)["difficulty"].round(2).to_dict()
        {'en': 1.0, 'de': 1.2}
    """
    table = scores if isinstance(scores, pd.DataFrame) else _join_losses(scores)
    losses = _check_losses(table, reference)
    languages = losses.columns.rename("language")
    if isinstance(scores, pd.DataFrame):
        return _fit(losses, reference).set_axis(languages)

    unknown = {language: count_unknown(rows) for language, rows in scores.items()}
    warn_of_void({f"in {language}": count for language, count in unknown.items()})
    readable = [language for language in languages if not unknown[language]]
    if reference in readable and len(readable) > 1:
        fitted = _fit(losses[readable], reference)
    else:
        fitted = pd.DataFrame({"difficulty": 1.0, "low": 1.0, "high": 1.0, "n": 0}, [reference])
    return fitted.reindex(languages).fillna({"n": 0}).astype({"n": int})


def _fit(losses: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Fit the sentences that two languages or more have scored."""
    losses = losses.where(losses > 0).dropna(thresh=2)
    _require_connected(losses, reference)
    difficulty, low, high = fit_difficulty(losses.to_numpy(), losses.columns.get_loc(reference))
    columns = {"difficulty": difficulty, "low": low, "high": high, "n": losses.count().to_numpy()}
    return pd.DataFrame(columns, index=losses.columns)


def _join_losses(scores: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Put each language's nats in a column. Bits would give the same fit, as the unit cancels."""
    for language, rows in scores.items():
        name = f"scores[{language!r}]"
        require_type(name, rows, pd.DataFrame)
        if "nats" not in rows:
            raise InputError(f"{name} has no column 'nats'; pass the table from score()")
        if row_ids(rows).has_duplicates:
            raise InputError(f"{name} repeats a label of its index, by which rows are matched")

    nats = {language: rows["nats"].set_axis(row_ids(rows)) for language, rows in scores.items()}
    for one, other in permutations(nats, 2):
        if _may_have_slipped(nats[one].index, nats[other].index):
            raise InputError(
                f"the {len(nats[one]):,} rows of {one} have no ids, and cannot be paired with the "
                f"{len(nats[other]):,} of {other}. Keep an empty text in a missing one's place, or "
                "score a pandas Series whose index holds the ids and has a name"
            )
    return pd.DataFrame(nats)


def _is_only_numbered(ids: pd.Index) -> bool:
    """Test whether the ids only count the rows, as those of a list's scores do."""
    return ids.name is None and ids.equals(pd.RangeIndex(len(ids)))


def _may_have_slipped(ids: pd.Index, others: pd.Index) -> bool:
    """Test whether rows without ids lack some of another table's, which may be any of them.

    Beside a shuffled table of another length, the numbers can only be meant as ids.
    """
    is_shared = others.isin(ids)
    if not _is_only_numbered(ids) or is_shared.all() or not is_shared.any():
        return False
    return len(others) == len(ids) or others.is_monotonic_increasing


def _check_losses(losses: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Return the table as floats; refuse one language alone, and negative or infinite losses."""
    if losses.shape[1] < 2 or losses.columns.has_duplicates:
        raise InputError("scores must hold two languages or more, each of them once")
    require_reference(reference, losses.columns)
    try:
        losses = losses.astype(float)
    except (TypeError, ValueError):
        raise InputError("scores must hold numbers; score the texts with score() first") from None
    rows, columns = np.nonzero((losses < 0) | np.isinf(losses))
    if len(rows):
        raise InputError(
            f"row {losses.index[rows[0]]} of {losses.columns[columns[0]]} costs "
            f"{losses.iat[rows[0], columns[0]]}; give bits or nats, which are finite and positive"
        )
    return losses


def _require_connected(losses: pd.DataFrame, reference: str) -> None:
    """Refuse a language that no chain of shared sentences connects to the reference."""
    present = losses.notna().to_numpy(dtype=float)
    is_connected = present.T @ present >= MIN_SHARED_SENTENCES
    _, groups = connected_components(is_connected, directed=False)
    unconnected = losses.columns[groups != groups[losses.columns.get_loc(reference)]]
    if len(unconnected):
        raise InputError(
            f"nothing ties {', '.join(map(str, unconnected))} to {reference}: a language must "
            f"share {MIN_SHARED_SENTENCES} scored sentences or more with it, or with one that is "
            "tied to it"
        )
