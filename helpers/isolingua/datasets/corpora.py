"""The catalogue's data sets and the built-in sample, as corpora, dictionaries and texts."""

import tarfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from isolingua.compute.cache import digest
from isolingua.datasets.catalogue import Dataset, dataset
from isolingua.datasets.download import download, download_head
from isolingua.datasets.resources import project_root
from isolingua.errors import InputError
from isolingua.io.corpus import read_parallel
from isolingua.io.dictionary import read_dictionary
from isolingua.io.links import parse_links
from isolingua.io.text import decode_lines, read_lines, unpacked
from isolingua.io.vectors import read_vectors
from isolingua.text.corpus import Corpus
from isolingua.text.dictionary import Dictionary
from isolingua.text.links import Links
from isolingua.text.vectors import Vectors
from isolingua.text.words import split_words

STREAMED_PAIRS = 500_000  # where a streamed corpus stops, unless a limit is given
STREAMED_VECTORS = 200_000


def sample_table(pattern: str) -> pd.DataFrame:
    """The rows of the sample's files that match, one column a language."""
    files = sorted((project_root() / "data" / "sample").glob(pattern))
    tables = [[line.split("\t") for line in read_lines(file)] for file in files]
    return pd.concat(
        [pd.DataFrame(rows[1:], columns=rows[0]) for rows in tables], ignore_index=True
    )


def join(corpora: Iterable[Corpus]) -> Corpus:
    parts = list(corpora)
    return Corpus(
        [sentence for part in parts for sentence in part.source],
        [sentence for part in parts for sentence in part.target],
    )


def without(corpus: Corpus, sentences: Iterable[str], reason: str) -> Corpus:
    """The pairs that hold none of these sentences, with the others counted under `reason`."""
    banned = {sentence.strip() for sentence in sentences}
    kept = [p for p in zip(corpus.source, corpus.target, strict=True) if banned.isdisjoint(p)]
    skipped = {**corpus.skipped, reason: len(corpus) - len(kept)}
    return Corpus([pair[0] for pair in kept], [pair[1] for pair in kept], skipped)


def _members(entry: Dataset, languages: Sequence[str]) -> list[list[str]]:
    """The lines of each language's file in a tar archive, which is never extracted to disk."""
    path, texts = download(entry.url, None), {}
    wanted = [f"{entry.names[code]}.devtest" for code in languages]
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if (name := Path(member.name).name) in wanted and member.isfile():
                    stream = unpacked(archive.extractfile(member), name, path.stat().st_size)
                    texts[name] = list(decode_lines(stream, name, None))
        return [texts[name] for name in wanted]
    except (tarfile.TarError, EOFError, KeyError) as error:
        raise InputError(f"{path}: damaged, or lacks a language ({error}); delete it") from None


def _parts(entry: Dataset, source: str, target: str, limit: int | None) -> list[Corpus]:
    if entry.form == "sample":
        table = sample_table("text/*.tsv")
        known = {source, target} <= set(table)
        return [read_parallel(table[[source, target]].dropna())] if known else []
    if entry.form == "two-files":
        left, right = entry.paths(source), entry.paths(target)
        return [read_parallel(left[part], right[part]) for part in left if part in right]
    if entry.form == "tar" and {source, target} <= set(entry.names):
        return [read_parallel(*_members(entry, (source, target)))]
    if entry.form == "opus":
        url = entry.url.format(pair="-".join(sorted((source, target))))
        return [read_parallel(download(url, None), languages=(source, target))]
    if entry.form not in ("table", "stream") or "en" not in (source, target):
        return []
    other, step = (target, 1) if source == "en" else (source, -1)
    if entry.form == "table":
        paths = list(entry.paths(f"en-{other}").values())
    else:
        paths = [download_head(entry.url.format(other=other), limit or STREAMED_PAIRS)]
    return [read_parallel(path, columns=entry.columns[::step], header=False) for path in paths]


def load_corpus(names: Sequence[str], source: str, target: str, limit: int | None = None) -> Corpus:
    """Data sets of the catalogue, one after another, with each distinct pair once.

    Half of MuCoW is held out for scoring senses, with its sentences' copies in the other sets.
    """
    parts = []
    for name in names:
        if not (found := _parts(dataset(name), source, target, limit)):
            raise InputError(f"the data set {name} has no {source}-{target} text")
        parts += found
    whole = join(parts)
    distinct = dict.fromkeys(zip(whole.source, whole.target, strict=True))
    held_out = set(held_out_senses()[["en", "de"]].to_numpy().flat) if "mucow" in names else set()
    kept = [pair for pair in distinct if held_out.isdisjoint(pair)]
    skipped = {
        "repeated": len(whole) - len(distinct),
        "held out": len(distinct) - len(kept),
        "over the limit": len(kept) - len(kept[:limit]),
    }
    return Corpus(
        [pair[0] for pair in kept[:limit]],
        [pair[1] for pair in kept[:limit]],
        {reason: count for reason, count in skipped.items() if count},
    )


def held_out_senses(name: str = "mucow") -> pd.DataFrame:
    """Sentences `en` and `de` with an ambiguous `word`, and its `right` and `wrong` translations.

    Of MuCoW, the half that no corpus holds, picked by a hash of the English sentence. Of the
    sample, a third of its sentences with "bank" and "hard", which its corpus does hold.
    """
    if name == "sample":
        senses = [("bank", "bank", "ufer"), ("hard", "schwer", "hart")]
        found = [
            (word, right, wrong, en, de)
            for en, de in sample_table("text/senses.tsv")[["en", "de"]].to_numpy()
            for word, *both in senses
            for right, wrong in (both, both[::-1])
            if word in split_words(en.lower()) and right in split_words(de.lower())
        ]
        return pd.DataFrame(found[::3], columns=["word", "right", "wrong", "en", "de"])
    english, german, key = (
        [line.strip() for line in read_lines(dataset("mucow").paths(content)["en-de"])]
        for content in ("en", "de", "senses")
    )
    rows = pd.DataFrame([line.split("\t")[2:5] for line in key], columns=["word", "right", "wrong"])
    rows = rows.assign(en=english, de=german)
    return rows[[int(digest(line), 16) % 2 == 1 for line in english]].reset_index(drop=True)


def load_dictionary(name: str, part: str, source: str, target: str) -> Dictionary:
    """The `train` or `test` part of the `sample` or `muse` dictionaries."""
    entry, pair = dataset(name), f"{source}-{target}"
    sample = project_root() / "data" / "sample" / "dictionaries" / f"{pair}.{part}.txt"
    path = sample if entry.form == "sample" else entry.paths(pair).get(part)
    if path is None or not path.is_file():
        raise InputError(f"the data set {name} has no {pair} dictionary; set {part}_dictionary")
    return read_dictionary(path)


def load_wikipedia_vectors(language: str) -> Vectors:
    """The most frequent words of fastText's published vectors."""
    url = dataset("fasttext-wikipedia").url.format(other=language)
    return read_vectors(download_head(url, STREAMED_VECTORS + 1), limit=STREAMED_VECTORS)


def download_elmo(name: str) -> list[str]:
    """The paths of the English and the German weights, which lie beside their options."""
    entry = dataset(name)
    files = (entry.url.format(other=entry.names[part]) for part in ("options", "en", "de"))
    return [str(download(url, None)) for url in files][1:]


def load_gold_links(name: str, part: str) -> tuple[Corpus, Links]:
    """English-Dutch pairs, already split into words, with links made by people."""
    path = dataset(name).paths("en-nl")[part]
    english, dutch, links = zip(*(line.split("\t") for line in read_lines(path)), strict=True)
    corpus = read_parallel(english, dutch)
    return corpus, parse_links(links, str(path), corpus, 0, "spaces")


def pivot_join(corpora: Mapping[str, Corpus], pivot: str = "en") -> pd.DataFrame:
    """Make bilingual corpora multi-parallel: keep the source sentences found in all of them.

    `corpora` maps each target language to its corpus with the pivot. A pivot sentence with
    several translations keeps its first, so that no row is multiplied.
    """
    columns: dict[str, dict[str, str]] = {language: {} for language in corpora}
    for language, corpus in corpora.items():
        for source, target in zip(corpus.source, corpus.target, strict=True):
            if source and target:
                columns[language].setdefault(source, target)
    first = next(iter(columns.values()))
    shared = [source for source in first if all(source in column for column in columns.values())]
    translations = {name: [column[s] for s in shared] for name, column in columns.items()}
    return pd.DataFrame({pivot: shared, **translations})


def load_multiparallel(
    names: Sequence[str], languages: Sequence[str], limit: int | None = None
) -> pd.DataFrame:
    """One column a language and one row a meaning. Each data set is joined on its English."""
    tables = []
    for name in names:
        if dataset(name).form == "sample-paraphrases":
            table = sample_table("paraphrases.tsv").rename(columns={"de1": "de"})
        else:
            others = [code for code in languages if code != "en"]
            table = pivot_join({code: load_corpus([name], "en", code) for code in others})
        if missing := set(languages) - set(table):
            raise InputError(f"the data set {name} has no text in {', '.join(sorted(missing))}")
        tables.append(table[list(languages)])
    return pd.concat(tables, ignore_index=True)[:limit]


def load_paraphrases(name: str) -> pd.DataFrame:
    """English sentences in the column `en`, and their German paraphrases in the others."""
    entry = dataset(name)
    if entry.form == "sample-paraphrases":
        return sample_table("paraphrases.tsv").filter(regex="^(en|de)")
    if entry.form != "paraphrases":
        raise InputError(f"the data set {name} holds no paraphrases")
    paths = {"en": entry.paths("en")["source"], **entry.paths("de")}
    return pd.DataFrame({column: read_lines(path) for column, path in paths.items()})
