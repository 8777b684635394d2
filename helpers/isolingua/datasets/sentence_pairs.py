"""Read a data set's sentence pairs, with one reader for each `form` of the catalogue.

The text keeps the little markup that it has: published results and cache keys rest on it as it is.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from isolingua.datasets.catalogue import Dataset
from isolingua.datasets.download import download, download_head
from isolingua.datasets.sample import sample_table
from isolingua.errors import InputError
from isolingua.io.corpus import read_parallel
from isolingua.io.decoding import read_file_lines
from isolingua.io.files import list_tar, locate_file
from isolingua.io.opus import stream_opus_pairs
from isolingua.text.corpus import Corpus

STREAMED_PAIRS = 500_000  # where a streamed download stops, unless a limit is given

PairStream = Iterator[tuple[str, str]]


def pairs_of(corpus: Corpus) -> PairStream:
    return zip(corpus.source, corpus.target, strict=True)


def _other_than_english(source: str, target: str) -> str | None:
    """Return the language that is paired with English, or None if neither is English."""
    if source == "en":
        return target
    return source if target == "en" else None


def _english_pair_paths(entry: Dataset, source: str, target: str) -> dict[str, Path]:
    """Fetch the files that hold both languages, with English first."""
    return entry.paths(f"en-{_other_than_english(source, target)}")


def _table_pairs(entry: Dataset, path: Path, source: str) -> PairStream:
    columns = entry.columns if source == "en" else entry.columns[::-1]
    return pairs_of(read_parallel(path, columns=columns, header=False, keep_markup=True))


def _read_sample(entry: Dataset, source: str, target: str, limit: int | None) -> PairStream:
    table = sample_table("text/*.tsv")
    if source in table and target in table:
        yield from pairs_of(read_parallel(table[[source, target]].dropna()))


def _read_two_files(entry: Dataset, source: str, target: str, limit: int | None) -> PairStream:
    source_paths = entry.paths(source)
    target_paths = entry.paths(target)
    for part, source_path in source_paths.items():
        if part in target_paths:
            corpus = read_parallel(source_path, target_paths[part], keep_markup=True)
            yield from pairs_of(corpus)


def _read_tables(entry: Dataset, source: str, target: str, limit: int | None) -> PairStream:
    for path in _english_pair_paths(entry, source, target).values():
        yield from _table_pairs(entry, path, source)


def _read_training_part(entry: Dataset, source: str, target: str, limit: int | None) -> PairStream:
    """Read the text of `train` alone, since aligners are scored on the other parts."""
    paths = _english_pair_paths(entry, source, target)
    if "train" in paths:
        yield from _table_pairs(entry, paths["train"], source)


def _read_memories(entry: Dataset, source: str, target: str, limit: int | None) -> PairStream:
    for path in _english_pair_paths(entry, source, target).values():
        yield from pairs_of(read_parallel(path, languages=(source, target)))


def _read_stream(entry: Dataset, source: str, target: str, limit: int | None) -> PairStream:
    other = _other_than_english(source, target)
    if other is not None:
        path = download_head(entry.url.format(other=other), limit or STREAMED_PAIRS)
        yield from _table_pairs(entry, path, source)


def _read_opus(entry: Dataset, source: str, target: str, limit: int | None) -> PairStream:
    url = entry.url.format(pair="-".join(sorted((source, target))))
    yield from stream_opus_pairs(download(url, None), (source, target))


def _read_tar(entry: Dataset, source: str, target: str, limit: int | None) -> PairStream:
    """Read FLORES-200's archive, which has a file for each language, without extracting it."""
    if source not in entry.names or target not in entry.names:
        return
    path = download(entry.url, None)
    names = [f"{entry.names[language]}.devtest" for language in (source, target)]
    try:
        files = {file.base_name: file for file in list_tar(locate_file(path))}
        sides = [list(read_file_lines(files[name], None)) for name in names]
    except (InputError, KeyError) as error:
        raise InputError(f"{path}: damaged, or lacks a language ({error}); delete it") from None
    yield from pairs_of(read_parallel(sides[0], sides[1]))


# Each takes the data set, the two languages and the number of pairs that will be wanted. It yields
# nothing if the data set lacks one of the languages.
READERS: dict[str, Callable[[Dataset, str, str, int | None], PairStream]] = {
    "sample": _read_sample,
    "two-files": _read_two_files,
    "table": _read_tables,
    "gold-links": _read_training_part,
    "memory": _read_memories,
    "stream": _read_stream,
    "opus": _read_opus,
    "tar": _read_tar,
}


def stream_pairs(entry: Dataset, source: str, target: str, limit: int | None = None) -> PairStream:
    """Yield a data set's pairs in their order. `limit` tells a download how much will be wanted."""
    found = False
    if entry.form in READERS:
        for pair in READERS[entry.form](entry, source, target, limit):
            found = True
            yield pair
    if not found:
        raise InputError(f"the data set {entry.name} has no {source}-{target} text")
