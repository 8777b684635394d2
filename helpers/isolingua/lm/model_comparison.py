"""Which of several models serves each language best?"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.checked import require
from isolingua.errors import InputError, warn
from isolingua.lm import comparable
from isolingua.lm.comparable import ByModel, signature_of
from isolingua.lm.metrics import METRICS, Metric, summable, unknown_count
from isolingua.lm.simultaneous import Estimate, intervals_and_tests, jackknife

UNRESOLVED = "unresolved"
VOID = "void"
ROUNDING = 1e-9  # a gap that is a smaller share of the values than this is none


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison:
    """The result of `compare_models`. A verdict is a model's label, `unresolved` or `void`.

    Attributes:
        metric: The name of the metric.
        confidence: The chance that all the intervals hold at once.
        values: The metric over the whole corpus, with a row a language and a column a model.
        gaps: A row for each language and pair of models. `gap` is the `value` of `model` minus
            that of `baseline`, the earlier of the two. `low`, `high` and `p` are corrected for
            all the rows, and `low_alone`, `high_alone` and `p_alone` are not. `better` is the
            verdict: it names a model if the corrected interval excludes 0. `n` counts the texts.
        signatures: Each model's signature; `unknown` if its scores have none.
    """

    metric: str
    confidence: float
    values: pd.DataFrame
    gaps: pd.DataFrame
    signatures: dict[str, str]

    @property
    def contenders(self) -> dict[str, list[str]]:
        """For each language, the models that no other is shown to beat, the best value first."""
        ascending = not METRICS[self.metric].higher_is_easier
        contenders = {}
        for language, gaps in self.gaps.groupby("language", sort=False):
            beaten = {
                *gaps["model"][gaps["better"] == gaps["baseline"]],
                *gaps["baseline"][gaps["better"] == gaps["model"]],
            }
            ranking = self.values.loc[language].sort_values(ascending=ascending, kind="stable")
            contenders[language] = [model for model in ranking.index if model not in beaten]
        return contenders

    @property
    def best(self) -> pd.Series:
        """For each language, the verdict: it names a model only if that beats every other."""
        verdicts = {}
        for language, gaps in self.gaps.groupby("language", sort=False):
            verdicts[language] = VOID if (gaps["better"] == VOID).any() else UNRESOLVED
            for model in self.values.columns:
                if (gaps["better"] == model).sum() == len(self.values.columns) - 1:
                    verdicts[language] = model
        return pd.Series(verdicts, name="best").rename_axis("language")

    def __repr__(self) -> str:
        metric = METRICS[self.metric]
        direction = "higher" if metric.higher_is_easier else "lower"
        lines = [f"{metric.label} ({direction} is better)", self._summary().to_string()]
        if len(self.values.columns) == 2:
            baseline, model = self.values.columns
            lines.append(f"The gap is {model} minus {baseline}.")
        else:
            lines.append("A star marks each model that no other is shown to beat.")
        lines.append(
            f"The gaps are paired, and their intervals hold together at {100 * self.confidence:g}%."
        )
        lines += [f"{model}: {signature}" for model, signature in self.signatures.items()]
        return "\n".join(lines)

    def _summary(self) -> pd.DataFrame:
        """The values and the verdicts, with two models' gap or with marks on the contenders."""
        width = (self.gaps["high"] - self.gaps["low"]).median()
        decimals = int(np.clip(1 - np.log10(width), 3, 6)) if width else 3
        values = self.values.map(lambda value: f"{value:.{decimals}f}")
        if len(self.values.columns) == 2:
            gaps = self.gaps.set_index("language")
            ends = gaps[["gap", "low", "high"]].map(lambda gap: f"{gap:+.{decimals}f}")
            columns = [values, ends, gaps["p"].map("{:.4f}".format), self.best]
        else:
            contenders = self.contenders.values()
            for model in values:
                values[model] += ["*" if model in unbeaten else " " for unbeaten in contenders]
            columns = [values, self.best]
        return pd.concat(columns, axis=1).rename_axis(index=None, columns=None)


@type_checked
def compare_models(
    scores: Mapping[str, Mapping[str, pd.DataFrame]],
    metric: str = "bpc",
    *,
    reference: str = "en",
    confidence: float = 0.95,
    seed: int = 0,
) -> ModelComparison:
    """Compare two or more models in each language, text by text.

    Each gap is between corpus totals. Its interval comes from resampling the same texts for every
    model, and is widened so that the intervals of all languages and pairs hold at once.

    Args:
        scores: For each model's label, the frame from `score` or `scores_from_logprobs` for each
            language. Within a language, every model must have scored the same texts in one order.
        metric: A column of `compare_languages`. `bpc` and `bpb` suit any models. `nll`, `ppl` and
            `mrr` are refused unless the models cut every text into equally many tokens.
        reference: The reference language, if the metric is a form of BPEC or IP.
        confidence: The chance that all the intervals hold, from 0.5 to 0.999.
        seed: The seed of the resampling.
    """
    metric = metric.lower()
    _require_options(scores, metric, confidence, seed)
    definition = METRICS[metric]
    tables = comparable.by_language(scores)
    if definition.relative and reference not in tables:
        raise InputError(f"the reference {reference!r} is not among {', '.join(map(str, tables))}")
    used = comparable.usable_rows(tables, parallel=definition.relative)
    comparable.check_starts(tables, used)
    comparable.check_windows(tables)
    if definition.per_token:
        comparable.check_tokens(tables, used, metric)
    if definition.parity:
        warn(
            f"{definition.label} measures each model against its own loss in {reference}, so a "
            f"model can win by being worse at {reference}; bpc says which serves a language best"
        )

    estimates: dict[str, dict[str, Estimate]] = {language: {} for language in tables}
    for language, by_model in tables.items():
        for model, rows in by_model.items():
            frames = [rows, tables[reference][model]] if definition.relative else [rows]
            estimates[language][model] = _estimate(definition, frames, used[language])

    gaps = _gaps(estimates, metric, confidence, seed)
    unreadable = _unreadable(tables, reference if definition.parity else None)
    gaps["better"] = [_verdict(row, definition, unreadable) for _, row in gaps.iterrows()]
    for column, side in (("signature", "model"), ("baseline_signature", "baseline")):
        places = zip(gaps["language"], gaps[side], strict=True)
        gaps[column] = [signature_of(tables[language][model]) for language, model in places]
    return ModelComparison(metric, confidence, _values(estimates), gaps, _signatures(tables))


def _require_options(
    scores: Mapping[str, object], metric: str, confidence: float, seed: int
) -> None:
    require("metric", metric, METRICS)
    if not 0.5 <= confidence <= 0.999:
        raise InputError(f"confidence must be from 0.5 to 0.999, not {confidence}")
    if seed < 0:
        raise InputError(f"seed must be 0 or more, not {seed}")
    for model in scores:
        if not isinstance(model, str | int) or model in (UNRESOLVED, VOID):
            raise InputError(
                f"{model!r} cannot be a model's label; use a string or a whole number, "
                f"other than the verdicts {UNRESOLVED!r} and {VOID!r}"
            )


def _estimate(metric: Metric, frames: list[pd.DataFrame], used: np.ndarray) -> Estimate:
    """The metric of a corpus, whose frame is followed by the reference's if it needs that."""
    parts = [summable(frame)[used].reset_index(drop=True) for frame in frames]
    totals = [part.sum() for part in parts]
    without_each = [total - part for total, part in zip(totals, parts, strict=True)]
    value = float(metric.formula(*totals))
    return jackknife(value, metric.formula(*without_each).to_numpy(), used)


def _difference(model: Estimate, baseline: Estimate) -> Estimate:
    gap = model.value - baseline.value
    if abs(gap) < ROUNDING * abs(baseline.value):
        gap = 0.0
    return Estimate(gap, model.influences - baseline.influences, model.n)


def _gaps(
    estimates: dict[str, dict[str, Estimate]], metric: str, confidence: float, seed: int
) -> pd.DataFrame:
    rows = []
    differences = []
    for language, by_model in estimates.items():
        for baseline, model in combinations(by_model, 2):
            difference = _difference(by_model[model], by_model[baseline])
            if not np.isfinite(difference.error):
                raise InputError(
                    f"{language}: the {metric} of {baseline} or {model} is not finite; "
                    "are their counts of characters, bytes or nats 0?"
                )
            differences.append(difference)
            rows.append(
                {
                    "language": language,
                    "model": model,
                    "baseline": baseline,
                    "metric": metric,
                    "n": difference.n,
                    "value": by_model[model].value,
                    "baseline_value": by_model[baseline].value,
                    "gap": difference.value,
                }
            )
    return pd.DataFrame(rows).join(intervals_and_tests(differences, confidence, seed))


def _unreadable(tables: dict[str, ByModel], reference: str | None) -> set[tuple[str, str]]:
    """Each language and model whose value rests on unknown tokens, its own or the reference's."""
    found = set()
    evidence = []
    for language, by_model in tables.items():
        for model, rows in by_model.items():
            count = unknown_count(rows)
            if count:
                evidence.append(f"{count:,} for {model} in {language}")
                affected = list(tables) if language == reference else [language]
                found |= {(name, model) for name in affected}
    if evidence:
        warn(
            f"some verdicts are void, as there are unknown tokens: {', '.join(evidence)}. A model "
            "pays next to nothing for what it cannot read; leave out that model, or those texts"
        )
    return found


def _verdict(gap: pd.Series, metric: Metric, unreadable: set[tuple[str, str]]) -> str:
    if any((gap["language"], gap[side]) in unreadable for side in ("model", "baseline")):
        return VOID
    if gap["low"] <= 0 <= gap["high"]:
        return UNRESOLVED
    return gap["model"] if (gap["gap"] > 0) == metric.higher_is_easier else gap["baseline"]


def _values(estimates: dict[str, dict[str, Estimate]]) -> pd.DataFrame:
    rows = []
    for by_model in estimates.values():
        rows.append({model: estimate.value for model, estimate in by_model.items()})
    return pd.DataFrame(rows, index=list(estimates)).rename_axis(index="language", columns="model")


def _signatures(tables: dict[str, ByModel]) -> dict[str, str]:
    """A label may stand for another model in each language, and then has all their signatures."""
    found: dict[str, list[str]] = {}
    for by_model in tables.values():
        for model, rows in by_model.items():
            found.setdefault(model, []).append(signature_of(rows))
    return {model: ", ".join(dict.fromkeys(signatures)) for model, signatures in found.items()}
