"""The sentence pairs of one data set, for each form that the catalogue names.

The text keeps the little markup that it has: published results and cache keys rest on it as it is.
"""

import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path

from isolingua.datasets.catalogue import Dataset
from isolingua.datasets.download import download, download_head
from isolingua.datasets.sample import sample_table
from isolingua.errors import InputError
from isolingua.io.corpus import read_parallel
from isolingua.io.opus import opus_pairs
from isolingua.io.text import decode_lines, unpacked
from isolingua.text.corpus import Corpus

STREAMED_PAIRS = 500_000  # where a streamed download stops, unless a limit is given
Pairs = Iterator[tuple[str, str]]


def pairs_of(corpus: Corpus) -> Pairs:
    return zip(corpus.source, corpus.target, strict=True)


def _sample(entry: Dataset, source: str, target: str, limit: int | None) -> Pairs:
    table = sample_table("text/*.tsv")
    if source in table and target in table:
        yield from pairs_of(read_parallel(table[[source, target]].dropna()))


def _two_files(entry: Dataset, source: str, target: str, limit: int | None) -> Pairs:
    source_paths = entry.paths(source)
    target_paths = entry.paths(target)
    for part, source_path in source_paths.items():
        if part in target_paths:
            corpus = read_parallel(source_path, target_paths[part], keep_markup=True)
            yield from pairs_of(corpus)


def _beside_english(source: str, target: str) -> str | None:
    """The language that is paired with English; None if neither is English."""
    if source == "en":
        return target
    return source if target == "en" else None


def _table_pairs(entry: Dataset, path: Path, source: str) -> Pairs:
    columns = entry.columns if source == "en" else entry.columns[::-1]
    return pairs_of(read_parallel(path, columns=columns, header=False, keep_markup=True))


def _table(entry: Dataset, source: str, target: str, limit: int | None) -> Pairs:
    other = _beside_english(source, target)
    for path in entry.paths(f"en-{other}").values():
        yield from _table_pairs(entry, path, source)


def _gold_table(entry: Dataset, source: str, target: str, limit: int | None) -> Pairs:
    """The text of `train` alone: the other parts are there to be scored on."""
    other = _beside_english(source, target)
    paths = entry.paths(f"en-{other}")
    if "train" in paths:
        yield from _table_pairs(entry, paths["train"], source)


def _memory(entry: Dataset, source: str, target: str, limit: int | None) -> Pairs:
    other = _beside_english(source, target)
    for path in entry.paths(f"en-{other}").values():
        yield from pairs_of(read_parallel(path, languages=(source, target)))


def _stream(entry: Dataset, source: str, target: str, limit: int | None) -> Pairs:
    other = _beside_english(source, target)
    if other is not None:
        path = download_head(entry.url.format(other=other), limit or STREAMED_PAIRS)
        yield from _table_pairs(entry, path, source)


def _opus(entry: Dataset, source: str, target: str, limit: int | None) -> Pairs:
    url = entry.url.format(pair="-".join(sorted((source, target))))
    yield from opus_pairs(download(url, None), (source, target))


def _tar(entry: Dataset, source: str, target: str, limit: int | None) -> Pairs:
    """One file a language in a tar archive, which is never extracted to disk."""
    if source not in entry.names or target not in entry.names:
        return
    path = download(entry.url, None)
    wanted = [f"{entry.names[language]}.devtest" for language in (source, target)]
    texts = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                name = Path(member.name).name
                if name in wanted and member.isfile():
                    stream = unpacked(archive.extractfile(member), name, path.stat().st_size)
                    texts[name] = list(decode_lines(stream, name, None))
        corpus = read_parallel(texts[wanted[0]], texts[wanted[1]])
    except (tarfile.TarError, EOFError, KeyError) as error:
        raise InputError(f"{path}: damaged, or lacks a language ({error}); delete it") from None
    yield from pairs_of(corpus)


FORMS: dict[str, Callable[[Dataset, str, str, int | None], Pairs]] = {
    "sample": _sample,
    "two-files": _two_files,
    "table": _table,
    "gold-links": _gold_table,
    "memory": _memory,
    "stream": _stream,
    "opus": _opus,
    "tar": _tar,
}
TOO_LARGE_TO_HOLD = {"opus"}


def stream_pairs(entry: Dataset, source: str, target: str, limit: int | None = None) -> Pairs:
    """A data set's pairs in their order. `limit` tells a download how much will be wanted."""
    found = False
    if entry.form in FORMS:
        for pair in FORMS[entry.form](entry, source, target, limit):
            found = True
            yield pair
    if not found:
        raise InputError(f"the data set {entry.name} has no {source}-{target} text")
