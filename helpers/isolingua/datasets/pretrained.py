"""Download published vectors and weights that are not on the Hugging Face hub."""

from isolingua.datasets.catalogue import dataset
from isolingua.datasets.download import download, download_head
from isolingua.io.vectors import read_vectors
from isolingua.text.vectors import Vectors

STREAMED_VECTORS = 200_000  # the most frequent words, of the millions in a file


def load_wikipedia_vectors(language: str) -> Vectors:
    """Load fastText's published vectors of a language's most frequent words."""
    url = dataset("fasttext-wikipedia").url.format(other=language)
    path = download_head(url, STREAMED_VECTORS + 1)  # one more for the header
    return read_vectors(path, limit=STREAMED_VECTORS)


def download_elmo(name: str) -> list[str]:
    """Download ELMo's options and weights, and return the English and the German weights' paths."""
    entry = dataset(name)
    paths = {}
    for part in ("options", "en", "de"):
        paths[part] = download(entry.url.format(other=entry.names[part]), None)
    return [str(paths["en"]), str(paths["de"])]
