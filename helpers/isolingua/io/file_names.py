"""Read a file's language from its name, as in talks.en, de.txt, news.pt-BR.txt or eng_Latn.dev."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from isolingua.errors import InputError
from isolingua.text.languages import labels_conflict, language_of, language_tag

# Parts of file names that say what a file holds, though nearly any three letters are some
# language's code. People who write ch or kr do not mean Chamorro or Kanuri.
_ORDINARY = re.compile(
    r"txt|[ct]sv|xml|jsonl?|xlsx?|tmx|xlf|sgm|doc|pdf|zip|tar|[gxt]?g?z|zst|bz2|bin|dat|log|py|tmp"
    r"|src|tgt|trg|ref|hyp|sys|in|out|source|target|train|trn|dev|val|valid|test|tst|devtest"
    r"|tok|bpe|spm?|seg|[lt]c|raw|clean|final|new|old|ori|all|ids|idx|pos|fwd|rev|faq|sms|pro"
    r"|text|data|corpus|sentences|(?!419)v?\d*|ch|kr",
    re.IGNORECASE,
)
# Codes that are as likely to be a word, a tool's suffix or a country.
_DOUBTFUL = re.compile(
    r"a[mns]|be|is|my|no|or|so|to|car|cat|ma[nry]|men|min|per|run|sun|war|was|got|her|alt|del|vol"
    r"|id|mt|tk|bak|fin|br|ee|se|si|tw",
    re.IGNORECASE,
)
_ANY_CODE = re.compile(r"[a-z]{2,3}(?:[-_](?:[A-Z][a-z]{3}|[A-Za-z]{2}))?")
_TWO_CODES = re.compile(r"([a-z]{2,3})[-_]([a-z]{2,3})|([A-Z]{2,3})[-_]([A-Z]{2,3})")
# A locale in lower case whose region is also a language's code.
_LOCALE = re.compile(
    r"(\w+)-\1|es-ar|\w+-(?:ae|b[eor]|c[ahor]|ee|i[en]|kr|l[au]|my|ng|s[aegi]|t[nw]|za)"
)
_WORD_SEPARATOR = re.compile(r"[-_ ()]+")


def _may_be_code(part: str) -> bool:
    return bool(_ANY_CODE.fullmatch(part)) and not _ORDINARY.fullmatch(part)


def _is_direction(part: str) -> bool:
    """Tell two languages, such as de-en, from a locale such as de-at, de-de or pt-br."""
    match = _TWO_CODES.fullmatch(part)
    if match is None:
        return False
    first, second = [code.lower() for code in match.groups() if code]
    if _LOCALE.fullmatch(f"{first}-{second}") or not language_of(first):
        return False
    return _may_be_code(second) if len(second) == 3 else bool(language_of(second))


def _stem_endings(stem: str) -> list[str]:
    """Return a stem's last two words and its last, without ordinary ones such as `train`."""
    words = _WORD_SEPARATOR.split(stem)
    while words and _ORDINARY.fullmatch(words[-1]):
        words.pop()
    return ["-".join(words[-2:]), *words[-1:]]


def _candidate_labels(file_name: str) -> Iterator[str]:
    """Yield the parts of a name that could be its language, from the last back to any direction."""
    parts = file_name.split(".")
    for part in [*reversed(parts), *_stem_endings(parts[0])]:
        if _is_direction(part):
            return
        if not _ORDINARY.fullmatch(part):
            yield part


def find_language_label(file_name: str) -> str | None:
    """Return the label of a known language in a file's name, as it is written there."""
    doubtful = None
    for label in filter(language_of, _candidate_labels(file_name)):
        if not _DOUBTFUL.fullmatch(label):
            return label
        if label in file_name.split("."):  # and not a word of the stem, as in the_cat.txt
            doubtful = doubtful or label
    return doubtful


def _around(label: str, name: str) -> tuple[str, str]:
    before, _, after = name.rpartition(label)
    return before, after


def label_file_names(names: Sequence[str]) -> list[str | None]:
    """Return the label in each name of a folder. A language that is not known keeps its code.

    Such a code must be a whole part of the name, or stand where another name has a language.
    """
    labels = [find_language_label(name) for name in names]
    known = [(name, label) for name, label in zip(names, labels, strict=True) if label]
    surroundings = {_around(label, name) for name, label in known}
    for index, name in enumerate(names):
        for code in filter(_may_be_code, _candidate_labels(name)):
            if code in name.split(".") or _around(code, name) in surroundings:
                labels[index] = labels[index] or code
    return labels


def file_language(path: str | Path) -> str | None:
    """Return the BCP 47 tag that a file's name gives, such as `de` or `pt-BR`, or None."""
    label = find_language_label(PurePath(path).name)
    return label and language_tag(label)


def _require_agreement(path: str | Path, language: str, other_language: str) -> None:
    """Refuse a file whose name surely gives another language than the one it is read as."""
    label = find_language_label(PurePath(path).name)
    if label is None or not labels_conflict(label, language):
        return
    if not _DOUBTFUL.fullmatch(label) or language_of(label) == language_of(other_language):
        raise InputError(
            f"{path}: is to be read as {language}, but its name says {label}; correct "
            "`languages` or the order of the files, or rename the file"
        )


def _shares_doubtful_label(path: str | Path, other: str | Path) -> bool:
    """Test whether a label is only a word that both names have, as `my` is in my.src and my.de."""
    label = find_language_label(PurePath(path).name) or ""
    return bool(_DOUBTFUL.fullmatch(label)) and label in PurePath(other).name.split(".")


def languages_of_files(
    source: str | Path, target: str | Path, languages: tuple[str, str] | None
) -> tuple[str, str] | None:
    """Return `languages` unless the names contradict them; by default, the names' own two."""
    source_tag = None if _shares_doubtful_label(source, target) else file_language(source)
    target_tag = None if _shares_doubtful_label(target, source) else file_language(target)
    if source_tag == target_tag:  # whatever the names share, it does not tell the sides apart
        return languages
    if languages is None:
        return (source_tag, target_tag) if source_tag and target_tag else None
    _require_agreement(source, languages[0], languages[1])
    _require_agreement(target, languages[1], languages[0])
    return languages
