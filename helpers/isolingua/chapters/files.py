"""The files that the chapters write, which must be known before a chapter begins its work."""

from collections.abc import Collection

from isolingua.chapters.settings import Settings


def files_written(parameters: Collection[str], settings: Settings) -> list[str]:
    """Name what a chapter may write in its `output_folder`. Its parameters show which it is."""
    if "output_folder" not in parameters:
        return []
    if "top" in parameters:
        with_vectors = ["mapping.npz", "source.vec", "target.vec"] if settings.vectors else []
        return ["glossary.xlsx", "lexicon.tsv", "lexicon.html", *with_vectors]
    if "sentence_method" in parameters:
        return ["pairs.tsv", "pairs.tmx"] if settings.source_file else []
    if "models" in parameters:
        tables = ["tokenizers", "scores", "metrics", "gaps", "best", "consistency"]
        return [f"{table}.csv" for table in tables]
    runs_a_sweep = "grid" in parameters and not settings.sweep_folder
    return ["results.csv", "effects.png"] if runs_a_sweep else []
