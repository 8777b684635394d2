"""The optional parts of an install, and the error for using one that is missing."""

from importlib.util import find_spec

from isolingua.errors import MissingPackageError

# For each extra of `pyproject.toml`: what needs it, and the modules that show it to be installed.
EXTRAS = {
    "models": ("encoders and language models", ["torch", "transformers", "gensim"]),
    "book": ("chapters, figures and sweeps", ["torch", "matplotlib", "papermill", "jupyter_book"]),
    "cluster": ("runs on a Dask cluster", ["distributed"]),
    "elmo": ("ELMo's weights", ["torch", "h5py"]),
    "parquet": ("Parquet files", ["pyarrow"]),
    "peft": ("adapters", ["peft"]),
    "spacy": ("the vectors of a spaCy pipeline", ["spacy"]),
}


def require_extra(extra: str) -> None:
    """Refuse, with the command to run, unless the extra is installed. Call it before importing."""
    users, modules = EXTRAS[extra]
    if not all(find_spec(module) for module in modules):
        command = f'pip install "isolingua[{extra}]"'
        raise MissingPackageError(f"{users} need more packages; run: {command}")
