"""The optional parts of an install, and the error for using one that is missing."""

from importlib.util import find_spec

from isolingua.errors import InputError

# For each extra of `pyproject.toml`: what needs it, and the modules that show it to be installed.
EXTRAS = {
    "models": ("encoders and language models", ["torch", "transformers", "gensim"]),
    "book": ("chapters, figures and sweeps", ["torch", "matplotlib", "papermill", "jupyter_book"]),
    "cluster": ("runs on a Dask cluster", ["distributed"]),
    "elmo": ("ELMo's weights", ["torch", "h5py"]),
    "parquet": ("Parquet files", ["pyarrow"]),
    "peft": ("adapters", ["peft"]),
}


def require_extra(extra: str) -> None:
    """Refuse, with the command to run, unless the extra is installed. Call it before importing."""
    users, modules = EXTRAS[extra]
    if not all(find_spec(module) for module in modules):
        raise InputError(f'{users} need more packages; run: pip install "isolingua[{extra}]"')
