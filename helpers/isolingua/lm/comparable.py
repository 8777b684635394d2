"""Whether several models' scores can be compared: the same texts, scored in the same way."""

from collections.abc import Mapping
from itertools import combinations
from typing import TypeAlias

import numpy as np
import pandas as pd

from isolingua.errors import InputError, warn
from isolingua.lm.metrics import METRICS, is_scored, require_scores, summable
from isolingua.lm.simultaneous import FEW_TEXTS

ByModel: TypeAlias = dict[str, pd.DataFrame]  # one language's scores
UNKNOWN = "unknown"
LENGTHS = ["characters", "bytes"]


def signature_of(scores: pd.DataFrame) -> str:
    """From a column of that name, which survives a CSV file, or else from the frame's `attrs`."""
    if "signature" in scores:
        signatures = scores["signature"].dropna().unique()
        return str(signatures[0]) if len(signatures) == 1 else UNKNOWN
    return str(scores.attrs.get("signature", UNKNOWN))


def _setting(scores: pd.DataFrame, name: str) -> str:
    """A signature's value for `start` or `window`, up to any bar in it."""
    _, found, rest = signature_of(scores).partition(f"|{name}:")
    return rest.partition("|")[0] if found else UNKNOWN


def _listed(names: list[str]) -> str:
    return ", ".join(map(str, dict.fromkeys(names)))


def by_language(scores: Mapping[str, Mapping[str, pd.DataFrame]]) -> dict[str, ByModel]:
    """The scores of the languages that every model has, which must be of the same texts."""
    if len(scores) < 2:
        raise InputError(f"a comparison needs two models or more, not {len(scores)}")
    for model, languages in scores.items():
        if not isinstance(languages, Mapping):
            raise InputError(
                f"scores[{model!r}] must be a dict with the scores of each language, such as "
                f"{{'en': score(texts, model)}}, not a {type(languages).__name__}"
            )
        for language, rows in languages.items():
            _require_losses(f"scores[{model!r}][{language!r}]", rows)

    named = list(dict.fromkeys(language for languages in scores.values() for language in languages))
    absences = []
    shared = named
    for model, languages in scores.items():
        missing = [language for language in named if language not in languages]
        shared = [language for language in shared if language in languages]
        if missing:
            absences.append(f"{model} lacks {_listed(missing)}")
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


def _require_losses(name: str, rows: pd.DataFrame) -> None:
    require_scores(name, rows)
    for column in ("nats", *LENGTHS):
        numbers = rows[column].astype(float).to_numpy()
        wrong = is_scored(rows) & ~(np.isfinite(numbers) & (numbers >= 0))
        if wrong.any():
            row = wrong.argmax()
            raise InputError(
                f"{name} has {numbers[row]} in the column {column!r} of row {row}; "
                "it must be a finite number, and not negative"
            )


def _require_same_texts(language: str, scores: ByModel) -> None:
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


def usable_rows(tables: dict[str, ByModel], parallel: bool) -> dict[str, np.ndarray]:
    """For each language, the rows that every model scored; if `parallel`, in every language."""
    used: dict[str, np.ndarray] = {}
    losses = []
    for language, scores in tables.items():
        scored = np.array([is_scored(rows) for rows in scores.values()])
        used[language] = np.logical_and.reduce(scored)
        has_text = next(iter(scores.values()))["characters"].astype(float).to_numpy() > 0
        lost = ((has_text | scored.any(axis=0)) & ~used[language]).sum()
        if lost:
            losses.append(f"{lost:,} in {language}")
    if losses:
        warn(f"texts that some model did not score are left out for all: {_listed(losses)}")

    if parallel:
        sizes = {language: len(rows) for language, rows in used.items()}
        if len(set(sizes.values())) > 1:
            raise InputError(f"this metric needs parallel texts, but their numbers differ: {sizes}")
        everywhere: np.ndarray = np.logical_and.reduce(list(used.values()))
        used = dict.fromkeys(used, everywhere)

    for language, rows in used.items():
        if rows.sum() < 2:
            raise InputError(
                f"{language}: an interval needs two texts or more that every model scored, "
                f"and there are {rows.sum()}"
            )
    few = [f"{rows.sum()} in {name}" for name, rows in used.items() if rows.sum() < FEW_TEXTS]
    if few:
        warn(
            f"there are too few texts to resample ({_listed(few)}), so the intervals there assume "
            f"that the texts' gaps are normally distributed; score {FEW_TEXTS} or more"
        )
    return used


def _token_differences(scores: ByModel, used: np.ndarray) -> dict[tuple[str, str], np.ndarray]:
    """For each pair of models, how many more tokens the second has in each text; NaN if unknown."""
    tokens = {model: summable(rows)["tokens"].to_numpy()[used] for model, rows in scores.items()}
    return {(one, other): tokens[other] - tokens[one] for one, other in combinations(scores, 2)}


def check_starts(tables: dict[str, ByModel], used: dict[str, np.ndarray]) -> None:
    """Without a start token, a text's first token is free, and it is usually the dearest."""
    unsure = []
    unevenly_free = []
    off_by_one = []
    for language, scores in tables.items():
        starts = {model: _setting(rows, "start") for model, rows in scores.items()}
        without = [model for model, start in starts.items() if start == "none"]
        with_start = [model for model, start in starts.items() if start not in ("none", UNKNOWN)]
        if without and with_start:
            raise InputError(
                f"{language}: {with_start[0]} was scored with a start token and {without[0]} "
                "without one, which spares it the cost of each text's first token; "
                "use the same start_token for every model"
            )
        unsure += [model for model, start in starts.items() if start == UNKNOWN]
        for pair, differences in _token_differences(scores, used[language]).items():
            if (differences == 1).all() or (differences == -1).all():
                off_by_one.append(f"{pair[0]} and {pair[1]}")
            elif without and (differences != 0).any():
                unevenly_free.append(language)

    if off_by_one:
        warn(
            f"{_listed(off_by_one)} differ by exactly one token in every text. If only one had a "
            "start token, or scored an end token, the gap is wrong"
        )
    if unevenly_free:
        warn(
            "without a start token each text's first token is free, and these tokenizers do not "
            "cut it alike, which favours the one with longer tokens; score with start_token=True"
        )
    if unsure:
        warn(
            f"the scores of {_listed(unsure)} do not say whether they had a start token, so that "
            "cannot be checked. Keep attrs['signature'] in a column `signature` when you save "
            "scores, and give start_token to scores_from_logprobs()"
        )


def check_windows(tables: dict[str, ByModel]) -> None:
    """A model that saw less of a long text than another did is at a disadvantage."""
    cut = []
    for scores in tables.values():
        windows = {model: _setting(rows, "window") for model, rows in scores.items()}
        if len(set(windows.values())) == 1:
            continue
        for model, window in windows.items():
            if window.isdecimal() and (scores[model]["tokens"] > int(window)).any():
                cut.append(f"{model} ({int(window):,} tokens)")
    if cut:
        warn(
            f"some texts are longer than the window of {_listed(cut)}, and the models' windows "
            "differ, so part of the gap is context; to rule that out, give all the same window"
        )


def check_tokens(tables: dict[str, ByModel], used: dict[str, np.ndarray], metric: str) -> None:
    """A mean over tokens compares two models only if they cut every text alike."""
    label = METRICS[metric].label
    for language, scores in tables.items():
        for model, rows in scores.items():
            if METRICS[metric].formula(summable(rows)[used[language]]).isna().any():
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
    if sum(rows.sum() for rows in used.values()) < FEW_TEXTS:
        warn(
            f"{label} needs one tokenizer for all the models. Their token counts agree, but on "
            "too few texts to be sure; bpc and bpb need no such care"
        )
