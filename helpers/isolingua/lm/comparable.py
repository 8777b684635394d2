"""Check that several models' scores can be compared: the same texts, scored in the same way."""

from collections.abc import Mapping
from itertools import combinations
from typing import TypeAlias

import numpy as np
import pandas as pd

from isolingua.errors import InputError, warn
from isolingua.lm.metrics import (
    Metric,
    additive_columns,
    is_scored,
    is_void,
    require_parallel,
    require_scores,
)
from isolingua.methods.max_t import MIN_TEXTS_TO_RESAMPLE

# One language's table of scores from each model.
ByModel: TypeAlias = dict[str, pd.DataFrame]
UNKNOWN = "unknown"
# A table holds no text, so these columns stand for it when two tables are matched.
LENGTHS = ["characters", "bytes"]
# On fewer texts, two tokenizers may differ by exactly one token in each by chance.
MIN_TEXTS_FOR_OFF_BY_ONE = 10


def read_signature(scores: pd.DataFrame) -> str:
    """Read the signature from a column of that name, which survives a CSV file, or from `attrs`."""
    if "signature" in scores:
        signatures = scores["signature"].dropna().unique()
        return str(signatures[0]) if len(signatures) == 1 else UNKNOWN
    return str(scores.attrs.get("signature", UNKNOWN))


def _read_setting(scores: pd.DataFrame, name: str) -> str:
    """Read `start` or `window` from the signature, up to any bar in its value."""
    _, found, rest = read_signature(scores).partition(f"|{name}:")
    return rest.partition("|")[0] if found else UNKNOWN


def _join_distinct(names: list[str]) -> str:
    return ", ".join(map(str, dict.fromkeys(names)))


def group_by_language(scores: Mapping[str, Mapping[str, pd.DataFrame]]) -> dict[str, ByModel]:
    """Check the tables, and regroup them by language. Drop a language that some model lacks."""
    if len(scores) < 2:
        raise InputError(f"a comparison needs two models or more, not {len(scores)}")
    for model, languages in scores.items():
        if not isinstance(languages, Mapping):
            raise InputError(
                f"scores[{model!r}] must be a dict with the scores of each language, such as "
                f"{{'en': score(texts, model)}}, not a {type(languages).__name__}"
            )
        for language, rows in languages.items():
            _require_finite_losses(f"scores[{model!r}][{language!r}]", rows)

    named = list(dict.fromkeys(language for languages in scores.values() for language in languages))
    absences = []
    shared = named
    for model, languages in scores.items():
        missing = [language for language in named if language not in languages]
        shared = [language for language in shared if language in languages]
        if missing:
            absences.append(f"{model} lacks {_join_distinct(missing)}")
    if not shared:
        cause = "; ".join(absences) or "none has any"
        raise InputError(f"no language has scores from every model: {cause}")
    if absences:
        warn(f"only the languages that every model has are compared: {'; '.join(absences)}")

    tables = {}
    for language in shared:
        tables[language] = {model: languages[language] for model, languages in scores.items()}
        _require_same_texts(language, tables[language])
    return tables


def _require_finite_losses(name: str, rows: pd.DataFrame) -> None:
    """Refuse a scored row whose loss or length is negative or not finite."""
    require_scores(name, rows)
    for column in ("nats", *LENGTHS):
        numbers = rows[column].astype(float).to_numpy()
        wrong = is_scored(rows) & ~is_void(rows) & ~(np.isfinite(numbers) & (numbers >= 0))
        if wrong.any():
            row = wrong.argmax()
            raise InputError(
                f"{name} has {numbers[row]} in the column {column!r} of row {row}; "
                "it must be a finite number, and not negative"
            )


def _require_same_texts(language: str, scores: ByModel) -> None:
    """Refuse tables whose rows differ in number or in length."""
    first, *others = scores
    expected = scores[first][LENGTHS].astype(float).to_numpy()
    for model in others:
        found = scores[model][LENGTHS].astype(float).to_numpy()
        if len(found) != len(expected):
            raise InputError(
                f"{language}: {first} has {len(expected):,} rows and {model} {len(found):,}; "
                "score the same texts with every model"
            )
        differs = (abs(found - expected) > 0).any(axis=1)
        if not differs.any():
            continue
        row = differs.argmax()
        is_shuffled = sorted(found.tolist()) == sorted(expected.tolist())
        fault = "the texts in different orders" if is_shuffled else "different texts"
        raise InputError(
            f"{language}: {first} and {model} scored {fault}. Row {row} has "
            f"{expected[row, 0]:.0f} characters in {expected[row, 1]:.0f} bytes for one, and "
            f"{found[row, 0]:.0f} in {found[row, 1]:.0f} for the other"
        )


def find_usable_rows(tables: dict[str, ByModel], parallel: bool) -> dict[str, np.ndarray]:
    """Mark each language's rows that every model scored; if `parallel`, in every language."""
    used: dict[str, np.ndarray] = {}
    dropped = []
    for language, scores in tables.items():
        scored = np.array([is_scored(rows) for rows in scores.values()])
        used[language] = np.logical_and.reduce(scored)
        has_text = next(iter(scores.values()))["characters"].astype(float).to_numpy() > 0
        lost = ((has_text | scored.any(axis=0)) & ~used[language]).sum()
        if lost:
            dropped.append(f"{lost:,} in {language}")
    if dropped:
        warn(f"texts that some model did not score are left out for all: {', '.join(dropped)}")

    if parallel:
        for model in next(iter(tables.values())):
            require_parallel({language: scores[model] for language, scores in tables.items()})
        everywhere: np.ndarray = np.logical_and.reduce(list(used.values()))
        used = dict.fromkeys(used, everywhere)

    for language, rows in used.items():
        if rows.sum() < 2:
            raise InputError(
                f"{language}: an interval needs two texts or more that every model scored, "
                f"and there are {rows.sum()}"
            )
    counts = {language: rows.sum() for language, rows in used.items()}
    few = [f"{count} in {name}" for name, count in counts.items() if count < MIN_TEXTS_TO_RESAMPLE]
    if few:
        warn(
            f"there are too few texts to resample ({', '.join(few)}), so the intervals there "
            "assume that the texts' gaps are normally distributed; "
            f"score {MIN_TEXTS_TO_RESAMPLE} or more"
        )
    return used


def _token_differences(scores: ByModel, used: np.ndarray) -> dict[tuple[str, str], np.ndarray]:
    """Subtract each pair of models' token counts, text by text. An unknown count gives NaN."""
    tokens = {
        model: additive_columns(rows)["tokens"].to_numpy()[used] for model, rows in scores.items()
    }
    return {(one, other): tokens[other] - tokens[one] for one, other in combinations(scores, 2)}


def check_start_tokens(tables: dict[str, ByModel], used: dict[str, np.ndarray]) -> None:
    """Refuse models that were spared different tokens, and warn where that cannot be checked.

    Without a start token a text's first token is free, and it is usually the most costly.
    """
    unsigned = []
    for language, scores in tables.items():
        starts = {model: _read_setting(rows, "start") for model, rows in scores.items()}
        without = [model for model, start in starts.items() if start == "none"]
        with_start = [model for model, start in starts.items() if start not in ("none", UNKNOWN)]
        if without and with_start:
            raise InputError(
                f"{language}: {with_start[0]} was scored with a start token and {without[0]} "
                "without one, which spares it the cost of each text's first token; "
                "use the same start_token for every model"
            )
        unsigned += [model for model, start in starts.items() if start == UNKNOWN]
        for (one, other), differences in _token_differences(scores, used[language]).items():
            is_off_by_one = (differences == 1).all() or (differences == -1).all()
            # Only `score` records a window, and it scores no token but the text's own.
            is_handed_in = UNKNOWN in {
                _read_setting(scores[name], "window") for name in (one, other)
            }
            if is_off_by_one and is_handed_in and len(differences) >= MIN_TEXTS_FOR_OFF_BY_ONE:
                raise InputError(
                    f"{language}: {one} and {other} differ by exactly one token in every text, so "
                    "only one of them had a start token, or scored an end token; score both alike"
                )
            if without and differences.any():
                raise InputError(
                    f"{language}: without a start token each text's first token is free, and {one} "
                    f"and {other} do not cut it alike, which favours the one with longer tokens; "
                    "score with a start token"
                )

    if unsigned:
        warn(
            f"the scores of {_join_distinct(unsigned)} do not say whether they had a start token, "
            "so that cannot be checked. Keep attrs['signature'] in a column `signature` when you "
            "save scores, and give start_token to scores_from_logprobs()"
        )


def check_windows(tables: dict[str, ByModel]) -> None:
    """Warn if the windows differ and a text outgrows one, which gives that model less context."""
    cut = []
    for scores in tables.values():
        windows = {model: _read_setting(rows, "window") for model, rows in scores.items()}
        if len(set(windows.values())) == 1:
            continue
        for model, window in windows.items():
            if window.isdecimal() and (scores[model]["tokens"] > int(window)).any():
                cut.append(f"{model} ({int(window):,} tokens)")
    if cut:
        warn(
            f"some texts are longer than the window of {_join_distinct(cut)}, and the models' "
            "windows differ, so part of the gap is context; to rule that out, give all the same "
            "window"
        )


def check_tokenizers(
    tables: dict[str, ByModel], used: dict[str, np.ndarray], metric: Metric
) -> None:
    """Refuse a per-token metric unless all models cut every text into equally many tokens."""
    label = metric.label
    for language, scores in tables.items():
        for model, rows in scores.items():
            readable = used[language] & ~is_void(rows)
            if metric.compute(additive_columns(rows)[readable]).isna().any():
                raise InputError(
                    f"{language}: {model} has no {label}, as its token counts or ranks are "
                    "unknown; compare by bpc or bpb"
                )
        for (one, other), differences in _token_differences(scores, used[language]).items():
            if differences.any():
                raise InputError(
                    f"{label} is a mean over tokens, and {one} and {other} have different "
                    f"tokenizers: their counts differ for {np.count_nonzero(differences):,} of "
                    f"{len(differences):,} texts in {language}. Compare by bpc or bpb"
                )
