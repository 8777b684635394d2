"""Compare several models in each language, with simultaneous intervals for their gaps."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from isolingua.arguments import require_at_least, type_checked
from isolingua.checked import require
from isolingua.errors import InputError, warn
from isolingua.lm import comparable
from isolingua.lm.comparable import ByModel, read_signature
from isolingua.lm.metrics import (
    METRICS,
    Metric,
    additive_columns,
    count_unknown,
    require_reference,
    warn_of_void,
)
from isolingua.methods.max_t import Estimate, jackknife, simultaneous_intervals

UNRESOLVED = "unresolved"
VOID = "void"
# A gap below this share of the values is rounding error, and counts as none.
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison:
    """The result of `compare_models`. A verdict is a model's label, `unresolved` or `void`.

    Attributes:
        metric: The name of the metric.
        confidence: The chance that all the intervals hold at once.
        values: The metric over the whole corpus, with a row a language and a column a model.
            It is NaN where unknown tokens make it void, and so are its gaps.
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
        """For each language, the models that no other is shown to beat, the best value first.

        A void model is not among them.
        """
        ascending = not METRICS[self.metric].higher_is_easier
        contenders = {}
        for language, gaps in self.gaps.groupby("language", sort=False):
            beaten = {
                *gaps["model"][gaps["better"] == gaps["baseline"]],
                *gaps["baseline"][gaps["better"] == gaps["model"]],
            }
            ranking = self.values.loc[language].dropna()
            ranking = ranking.sort_values(ascending=ascending, kind="stable")
            contenders[language] = [model for model in ranking.index if model not in beaten]
        return contenders

    @property
    def best(self) -> pd.Series:
        """For each language, the model that beats every other; else `unresolved` or `void`."""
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
        lines = [f"{metric.label} ({direction} is better)", self._summarize().to_string()]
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

    def _summarize(self) -> pd.DataFrame:
        """Tabulate the values and verdicts, with the gap of two models or stars on contenders."""
        width = (self.gaps["high"] - self.gaps["low"]).median()
        decimals = int(np.clip(1 - np.log10(width), 3, 6)) if width > 0 else 3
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
        table = pd.concat(columns, axis=1).rename_axis(index=None, columns=None)
        return table.replace(r"^\+?nan ?$", VOID, regex=True)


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

    Each gap is between corpus totals. Intervals use a paired max-t bootstrap with jackknife
    standard errors, so those of all languages and pairs of models hold at once.

    Args:
        scores: For each model's label, the frame from `score` or `scores_from_logprobs` for each
            language. Within a language, every model must have scored the same texts in one order.
        metric: A column of `compare_languages`. `bpc` and `bpb` suit any models. `nll`, `ppl` and
            `mrr` are refused unless the models cut every text into equally many tokens.
        reference: The reference language, if the metric is a form of BPEC or IP.
        confidence: The chance that all the intervals hold, from 0.5 to 0.999.
        seed: The seed of the resampling.

    Returns:
        Each model's value and each pair's gap, in the metric's own unit, and the verdicts.

    Example:
        >>> texts = ["Good day"] * 40
        >>> losses = np.random.default_rng(0).uniform(10, 20, 40)
        >>> base = il.scores_from_logprobs(texts, -losses, start_token=True)
        >>> tuned = il.scores_from_logprobs(texts, -0.9 * losses, start_token=True)
        >>> comparison = il.compare_models({"base": {"en": base}, "tuned": {"en": tuned}})
        >>> comparison.best.to_dict(), comparison.contenders
        ({'en': 'tuned'}, {'en': ['tuned']})
    """
    metric = metric.lower()
    _require_options(scores, metric, confidence, seed)
    definition = METRICS[metric]
    tables = comparable.group_by_language(scores)
    if definition.is_relative:
        require_reference(reference, tables)
    used = comparable.find_usable_rows(tables, parallel=definition.is_relative)
    comparable.check_start_tokens(tables, used)
    comparable.check_windows(tables)
    if definition.is_per_token:
        comparable.check_tokenizers(tables, used, definition)
    if definition.is_parity:
        warn(
            f"{definition.label} measures each model against its own loss in {reference}, so a "
            f"model can win by being worse at {reference}; bpc says which serves a language best"
        )

    estimates: dict[str, dict[str, Estimate]] = {language: {} for language in tables}
    unknown = {}
    for language, by_model in tables.items():
        for model, rows in by_model.items():
            frames = [rows, tables[reference][model]] if definition.is_relative else [rows]
            estimates[language][model] = _estimate_metric(definition, frames, used[language])
            unknown[f"for {model} in {language}"] = count_unknown(rows[used[language]])
    warn_of_void(unknown)

    gaps = _tabulate_gaps(estimates, metric, confidence, seed)
    gaps["better"] = [_give_verdict(row, definition) for _, row in gaps.iterrows()]
    for column, side in (("signature", "model"), ("baseline_signature", "baseline")):
        places = zip(gaps["language"], gaps[side], strict=True)
        gaps[column] = [read_signature(tables[language][model]) for language, model in places]
    return ModelComparison(
        metric, confidence, _tabulate_values(estimates), gaps, _collect_signatures(tables)
    )


def _require_options(
    scores: Mapping[str, object], metric: str, confidence: float, seed: int
) -> None:
    """Refuse an unknown metric, a setting out of range, or a label that reads as a verdict."""
    require("metric", metric, METRICS)
    if not 0.5 <= confidence <= 0.999:
        raise InputError(f"confidence must be from 0.5 to 0.999, not {confidence}")
    require_at_least("seed", seed, 0)
    for model in scores:
        if not isinstance(model, str | int) or model in (UNRESOLVED, VOID):
            raise InputError(
                f"{model!r} cannot be a model's label; use a string or a whole number, "
                f"other than the verdicts {UNRESOLVED!r} and {VOID!r}"
            )


def _estimate_metric(metric: Metric, frames: list[pd.DataFrame], used: np.ndarray) -> Estimate:
    """Jackknife a corpus's metric. `frames` has its scores, then the reference's if needed."""
    parts = [additive_columns(frame)[used].reset_index(drop=True) for frame in frames]
    totals = [part.sum(skipna=False) for part in parts]
    leave_one_out = [total - part for total, part in zip(totals, parts, strict=True)]
    value = float(metric.compute(*totals))
    return jackknife(value, metric.compute(*leave_one_out).to_numpy(), used)


def _subtract(model: Estimate, baseline: Estimate) -> Estimate:
    """Return the paired difference of two models' estimates on the same texts."""
    gap = model.value - baseline.value
    if np.isnan([model.value, baseline.value]).any():  # a void gap must not widen other intervals
        return Estimate(gap, np.zeros(len(model.influences)), model.n)
    if abs(gap) < ROUNDING * abs(baseline.value):
        gap = 0.0
    return Estimate(gap, model.influences - baseline.influences, model.n)


def _tabulate_gaps(
    estimates: dict[str, dict[str, Estimate]], metric: str, confidence: float, seed: int
) -> pd.DataFrame:
    """Build a row for each language and pair of models, with the gap and its intervals."""
    rows = []
    differences = []
    for language, by_model in estimates.items():
        for baseline, model in combinations(by_model, 2):
            difference = _subtract(by_model[model], by_model[baseline])
            if not np.isfinite(difference.standard_error):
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
    gaps = pd.DataFrame(rows).assign(**simultaneous_intervals(differences, confidence, seed))
    gaps.loc[gaps["gap"].isna(), ["p", "p_alone"]] = np.nan
    return gaps


def _give_verdict(gap: pd.Series, metric: Metric) -> str:
    """Name the better model of one row of gaps, if the interval excludes zero."""
    if np.isnan(gap["gap"]):
        return VOID
    if gap["low"] <= 0 <= gap["high"]:
        return UNRESOLVED
    return gap["model"] if (gap["gap"] > 0) == metric.higher_is_easier else gap["baseline"]


def _tabulate_values(estimates: dict[str, dict[str, Estimate]]) -> pd.DataFrame:
    """Build the table of values, with a row a language and a column a model."""
    rows = []
    for by_model in estimates.values():
        rows.append({model: estimate.value for model, estimate in by_model.items()})
    return pd.DataFrame(rows, index=list(estimates)).rename_axis(index="language", columns="model")


def _collect_signatures(tables: dict[str, ByModel]) -> dict[str, str]:
    """Join each label's distinct signatures, as it may stand for another model in each language."""
    found: dict[str, list[str]] = {}
    for by_model in tables.values():
        for model, rows in by_model.items():
            found.setdefault(model, []).append(read_signature(rows))
    return {model: ", ".join(dict.fromkeys(signatures)) for model, signatures in found.items()}
