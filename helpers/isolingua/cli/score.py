"""`isolingua score`: report the recommended metric for one language model or several."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from isolingua.cli.options import Commands, add_force, user_path
from isolingua.errors import InputError
from isolingua.extras import require_extra

if TYPE_CHECKING:
    import pandas as pd

# So much fits on one screen.
MOST_LANGUAGES = 24
MOST_MODELS = 3
FIGURE = "best.png"


def add_score(commands: Commands) -> None:
    score = commands.add_parser("score", help="score language models, and name the best")
    score.add_argument(
        "texts", nargs="+", help="a folder with a file for each language, or such files"
    )
    score.add_argument(
        "--models", nargs="+", required=True, metavar="MODEL", help="hub names or folders"
    )
    score.add_argument("--out", type=user_path, metavar="FOLDER", help="for tables and a figure")
    score.add_argument(
        "--languages",
        nargs="+",
        help="those to take from a folder, or one for each file",
    )
    score.add_argument("--reference", help="whose characters count (default: en, or the first)")
    score.add_argument("--rows", type=int, help="score only the first so many lines")
    score.add_argument("--encoding", help="if it is not UTF-8")
    score.add_argument("--dtype", default="float32", help="float32, bfloat16 or float16")
    score.add_argument("--device", default="auto", help="auto, or a torch device")
    add_force(score)
    score.set_defaults(command=_score)


def _language_of_file(path: str) -> str:
    from isolingua.io.file_names import file_language

    return file_language(Path(path).name) or Path(path).name


def _read_texts(arguments: argparse.Namespace) -> dict[str, list[str]]:
    """Read the texts, with a list for each language."""
    from isolingua.io.text import read_texts

    paths = arguments.texts
    if len(paths) == 1:
        texts = read_texts(paths[0], languages=arguments.languages, encoding=arguments.encoding)
        return texts if isinstance(texts, dict) else {_language_of_file(paths[0]): texts}
    languages = arguments.languages or [_language_of_file(path) for path in paths]
    if not len(paths) == len(languages) == len(set(languages)):
        raise InputError(f"give --languages, with another one for each of the {len(paths)} files")
    return read_texts(dict(zip(languages, paths, strict=True)), encoding=arguments.encoding)


def _choose_reference(wanted: str | None, languages: list[str]) -> str:
    from isolingua.lm.metrics import require_reference
    from isolingua.text.languages import matching_label

    found = matching_label(wanted or "en", languages, "the texts")
    reference = found or wanted or languages[0]
    require_reference(reference, languages)
    return reference


def _print_answer(best: "pd.DataFrame", reference: str) -> None:
    from isolingua.lm.report import summarize

    table = summarize(best)
    by_mean = best.groupby("model", sort=False)["value"].mean().sort_values().index
    shown = table.drop(columns=by_mean[MOST_MODELS:]).head(MOST_LANGUAGES)
    texts = best["n"].max()
    print(f"Bits per {reference} character (lower is better), with 95% intervals; {texts:,} texts")
    print(shown.to_string())
    if shown.shape != table.shape:
        print(f"This is a part of {len(table)} languages and {len(by_mean)} models; --out has all.")
    if len(by_mean) > 1:
        print("A model is best only if its paired gap to every other is beyond chance.")
    print("Why this metric: total bits for the same content, in any script or tokenizer.")


def _draw(best: "pd.DataFrame", reference: str, path: Path) -> None:
    from isolingua.plots.models import standings
    from isolingua.plots.style import saved_figure

    with saved_figure(path):
        standings("What the same content costs in each language", best, reference)


def _score(arguments: argparse.Namespace) -> int:
    require_extra("models")
    from isolingua.arguments import require_at_least
    from isolingua.compute.models import find_checkpoint
    from isolingua.guard import Guard
    from isolingua.io.spreadsheet import write_table
    from isolingua.lm.language_comparison import metric_intervals
    from isolingua.lm.model_comparison import compare_models
    from isolingua.lm.report import RECOMMENDED_METRIC, label_models, result_tables
    from isolingua.lm.scoring import score

    require_at_least("--rows", arguments.rows, 2)
    models = label_models(arguments.models)
    names = ["scores", "metrics", "best", *["gaps"] * (len(models) > 1)]
    files = [*(f"{name}.csv" for name in names), FIGURE]
    outputs = [arguments.out / file for file in files] if arguments.out else []
    with Guard([*arguments.texts, *arguments.models], arguments.force).watching(outputs):
        texts = _read_texts(arguments)
        reference = _choose_reference(arguments.reference, list(texts))
        for model in models.values():
            find_checkpoint(model)  # a misspelt name is refused before any scoring

        options = {"dtype": arguments.dtype, "device": arguments.device}
        scores: dict[str, dict[str, pd.DataFrame]] = {label: {} for label in models}
        for label, model in models.items():
            for language, lines in texts.items():
                scores[label][language] = score(lines[: arguments.rows], model, **options)
        intervals = {label: metric_intervals(scores[label], reference) for label in models}
        comparison = None
        if len(models) > 1:
            comparison = compare_models(scores, RECOMMENDED_METRIC, reference=reference)

        tables = result_tables(scores, intervals, comparison)
        _print_answer(tables["best"], reference)
        if arguments.out:
            arguments.out.mkdir(parents=True, exist_ok=True)
            for name in names:
                write_table(tables[name], arguments.out / f"{name}.csv")
            _draw(tables["best"], reference, arguments.out / FIGURE)
            print(f"files: {arguments.out}")
    return 0
