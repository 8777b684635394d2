"""Published vectors and weights that are not on the Hugging Face hub."""

from isolingua.datasets.catalogue import dataset
from isolingua.datasets.download import download, download_head
from isolingua.io.vectors import read_vectors
from isolingua.text.vectors import Vectors

STREAMED_VECTORS = 200_000


def load_wikipedia_vectors(language: str) -> Vectors:
    """The most frequent words of fastText's published vectors."""
    url = dataset("fasttext-wikipedia").url.format(other=language)
    path = download_head(url, STREAMED_VECTORS + 1)  # one more for the header
    return read_vectors(path, limit=STREAMED_VECTORS)


def download_elmo(name: str) -> list[str]:
    """The paths of the English and the German weights, which lie beside their options."""
    entry = dataset(name)
    paths = {}
    for part in ("options", "en", "de"):
        paths[part] = download(entry.url.format(other=entry.names[part]), None)
    return [str(paths["en"]), str(paths["de"])]
