"""One difficulty for each language: the paired model of Mielke and others (2019)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.stats import t as student

from isolingua.arguments import require_type, type_checked
from isolingua.errors import InputError, warn

FEWEST_SHARED = 2  # sentences that tie two languages together; one alone gives no interval


@type_checked
def language_difficulty(
    scores: Mapping[str, pd.DataFrame] | pd.DataFrame, reference: str = "en"
) -> pd.DataFrame:
    """Fit: a sentence's bits are its content times its language's difficulty, times some noise.

    Args:
        scores: The table of `score` for each language, or one table of bits with a column a
            language. Rows are matched by their index. Any language may lack any row, or have NaN
            or 0 there, as long as shared sentences connect it to the reference.
        reference: The language whose difficulty is 1.

    A row for each language: its `difficulty`, the 95% interval `low` to `high`, and the `n`
    sentences that it shares with another language. At 1.2, a language needs 20% more bits than the
    reference for the same content.

    The fit is least squares on the logarithms. A sentence weighs as much as its content, since a
    long one is less noisy: the authors' Model 2, to first order. The interval is a jackknife over
    sentences, so it says nothing of other translators or other training runs.
    """
    bits = _checked(scores if isinstance(scores, pd.DataFrame) else _joined(scores), reference)
    bits = bits.where(bits > 0).dropna(thresh=2)
    _require_connected(bits, reference)
    logs = np.log(bits.to_numpy())
    is_free = bits.columns != reference

    unweighted = _solve(*_equations(logs, np.ones(len(logs))), is_free)
    content = np.exp(np.nanmean(logs - unweighted, axis=1))
    estimate = _solve(*_equations(logs, content), is_free)

    counts = bits.count()
    freedom = np.minimum(counts, counts[reference]) - 1
    margin = student.ppf(0.975, freedom) * _jackknife_errors(logs, content, is_free)
    table = pd.DataFrame(index=bits.columns.rename("language"))
    table["difficulty"] = np.exp(estimate)
    table["low"] = np.exp(estimate - margin)
    table["high"] = np.exp(estimate + margin)
    table["n"] = counts
    return table


def _equations(logs: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The normal equations of the log difficulties, with each sentence's content solved for."""
    present = np.isfinite(logs).astype(float)
    centred = np.nan_to_num(logs - np.nanmean(logs, axis=1, keepdims=True))
    shares = weights / present.sum(axis=1)
    matrix = np.diag(weights @ present) - (present.T * shares) @ present
    return matrix, weights @ centred


def _solve(matrix: np.ndarray, sums: np.ndarray, is_free: np.ndarray) -> np.ndarray:
    estimate = np.zeros(len(sums))
    estimate[is_free] = np.linalg.solve(matrix[np.ix_(is_free, is_free)], sums[is_free])
    return estimate


def _jackknife_errors(logs: np.ndarray, weights: np.ndarray, is_free: np.ndarray) -> np.ndarray:
    """Standard errors, from how far the fit moves when one sentence at a time is left out."""
    matrix, sums = _equations(logs, weights)
    estimates = []
    for row in range(len(logs)):
        row_matrix, row_sums = _equations(logs[[row]], weights[[row]])
        estimates.append(_solve(matrix - row_matrix, sums - row_sums, is_free))
    return np.sqrt((len(logs) - 1) * np.var(estimates, axis=0))


def _joined(scores: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The nats of each language in a column. Their unit cancels."""
    for language, rows in scores.items():
        name = f"scores[{language!r}]"
        require_type(name, rows, pd.DataFrame)
        if "nats" not in rows:
            raise InputError(f"{name} has no column 'nats'; pass the table from score()")
        if rows.index.has_duplicates:
            raise InputError(f"{name} repeats a label of its index, by which rows are matched")
        if "unknown" in rows and rows["unknown"].sum():
            warn(f"{name} has unknown tokens, which make {language} look too easy")

    sizes = {language: len(rows) for language, rows in scores.items()}
    only_numbered = all(rows.index.equals(pd.RangeIndex(len(rows))) for rows in scores.values())
    if only_numbered and len(set(sizes.values())) > 1:
        warn(
            f"the numbers of rows differ, {sizes}, and the last ones are taken to be missing. "
            "If others are, score a pandas Series that is indexed by sentence"
        )
    return pd.DataFrame({language: rows["nats"] for language, rows in scores.items()})


def _checked(bits: pd.DataFrame, reference: str) -> pd.DataFrame:
    if bits.shape[1] < 2 or bits.columns.has_duplicates:
        raise InputError("scores must hold two languages or more, each of them once")
    if reference not in bits:
        languages = ", ".join(map(str, bits.columns))
        raise InputError(f"the reference {reference!r} is not among {languages}")
    try:
        bits = bits.astype(float)
    except (TypeError, ValueError):
        raise InputError("scores must hold numbers; score the texts with score() first") from None
    rows, columns = np.nonzero((bits < 0) | np.isinf(bits))
    if len(rows):
        raise InputError(
            f"row {bits.index[rows[0]]} of {bits.columns[columns[0]]} costs "
            f"{bits.iat[rows[0], columns[0]]}; give bits or nats, which are finite and positive"
        )
    return bits


def _require_connected(bits: pd.DataFrame, reference: str) -> None:
    present = bits.notna().to_numpy(dtype=float)
    _, groups = connected_components(present.T @ present >= FEWEST_SHARED, directed=False)
    apart = bits.columns[groups != groups[bits.columns.get_loc(reference)]]
    if len(apart):
        raise InputError(
            f"nothing ties {', '.join(map(str, apart))} to {reference}: a language must share "
            f"{FEWEST_SHARED} scored sentences or more with it, or with one that is tied to it"
        )
