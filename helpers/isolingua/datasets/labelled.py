"""Load the catalogue's labelled text, and its gold sentence alignments."""

import json

from isolingua.arguments import type_checked
from isolingua.datasets.catalogue import dataset
from isolingua.datasets.sample import sample_folder
from isolingua.errors import InputError
from isolingua.io.conll import read_labelled
from isolingua.io.text import read_lines
from isolingua.text.documents import Group
from isolingua.text.labels import LabelledText

SAMPLE_COLUMNS = {"sample-tags": 1, "sample-entities": 2}
GoldArticle = tuple[list[str], list[str], list[Group]]


@type_checked
def load_labelled(name: str, part: str, language: str) -> LabelledText:
    """Load labelled text of the catalogue.

    Args:
        name: For parts of speech, `treebanks`. For spans in parallel text, `europarl-entities` or
            `xsid`. `sample-tags` and `sample-entities` are built in, and model-labelled.
        part: `test`; or `dev`, which only English has; or xSID's `valid`.
        language: `en`, `de`, `nl` or `ar`. Europarl's entities are in the first two.

    Returns:
        The words and their labels.

    Example:
        >>> il.load_labelled("sample-entities", "test", "de").labels[0]
        ['B-PER', 'O', 'O', 'B-LOC', 'O']
    """
    entry = dataset(name)
    path = entry.paths(language).get(part) if entry.form == "conll" else None
    if entry.form in SAMPLE_COLUMNS:
        path = sample_folder() / "labelled" / f"{language}.{part}.conll"
    if path is None or not path.is_file():
        raise InputError(f"the data set {name} has no labelled {language} text in `{part}`")
    return read_labelled(path, column=SAMPLE_COLUMNS.get(entry.form))


def _parse_group(line: str) -> Group:
    """Parse a line such as `[1, 2]:[1]`."""
    source, target = line.split(":")[:2]
    return tuple(json.loads(source)), tuple(json.loads(target))


def load_text_berg(part: str) -> list[GoldArticle]:
    """Load each article of `dev` or `test`: its German and French sentences, and their groups."""
    entry = dataset("text-berg")
    german, french, gold = (entry.paths(content) for content in ("de", "fr", "gold"))
    articles = []
    for name in gold:
        if name.startswith(part):
            groups = [_parse_group(line) for line in read_lines(gold[name])]
            articles.append((read_lines(german[name]), read_lines(french[name]), groups))
    return articles
