"""Select two languages, or one, from a translation memory."""

from itertools import product

from isolingua.errors import InputError
from isolingua.io.content import (
    UNNAMED_SOURCE,
    UNNAMED_TARGET,
    SelectedPairs,
    TextLines,
    TranslationMemory,
    Unit,
)
from isolingua.text.languages import language_of, language_tag, matching_labels

_UNNAMED_LABELS = (UNNAMED_SOURCE, UNNAMED_TARGET)
_MAX_PAIRS_PER_UNIT = 1000  # variants on both sides multiply, and could fill the memory


def _list_labels(memory: TranslationMemory) -> list[str]:
    if not memory.units:
        counts = "".join(f"; {count:,} {reason}" for reason, count in memory.skipped.items())
        raise InputError(f"{memory.name}: holds no translated text{counts}")
    return list(dict.fromkeys(label for unit in memory.units for label, _ in unit))


def _choose_languages_error(name: str, labels: list[str], advice: str) -> InputError:
    return InputError(
        f"{name}: its units are in {', '.join(labels) or 'no language'}; {advice} with the "
        "`languages` option"
    )


def _default_languages(labels: list[str], source_label: str) -> tuple[str, str] | None:
    """Return the memory's languages, source first, if it has just two."""
    languages = list(dict.fromkeys(language_of(label) or label for label in labels))
    source = language_of(source_label) or source_label
    if len(languages) == 1:  # two varieties of one language
        languages = labels
        source = source_label
    if len(languages) != 2:
        return None
    first, second = languages
    return (second, first) if second == source else (first, second)


def _without(language: str, labels: list[str]) -> list[str]:
    return [label for label in labels if label.lower() != language.lower()]


def _match_labels(
    languages: tuple[str, str], labels: list[str], name: str
) -> tuple[list[str], list[str]]:
    """Return the labels that stand for each side, best first. Neither has the other's best."""
    source = matching_labels(languages[0], _without(languages[1], labels), name)
    target = matching_labels(languages[1], _without(languages[0], labels), name)
    unnamed = [
        label for label in _UNNAMED_LABELS if label in labels and label not in source + target
    ]
    if not source and unnamed:
        source = [unnamed.pop(0)]
    if not target and unnamed:
        target = [unnamed.pop(0)]
    only_source = [label for label in source if label not in target[:1]]
    only_target = [label for label in target if label not in source[:1]]
    return only_source, only_target


def _find_variants(unit: Unit, labels: list[str]) -> list[str]:
    """Return the unit's distinct texts under the first of the labels that it has."""
    for wanted in labels:
        texts = [text for label, text in unit if label.lower() == wanted.lower()]
        if texts:
            return list(dict.fromkeys(texts))
    return []


def _fullest_tag(labels: list[str]) -> str | None:
    """Return a side's tag, with the region or the script that any of its labels gives."""
    tags = [language_tag(label) for label in labels if label not in _UNNAMED_LABELS]
    return max(tags, key=len, default=None)


def select_memory_pairs(
    memory: TranslationMemory, languages: tuple[str, str] | None
) -> SelectedPairs:
    """Select the units that hold both languages, a pair for each variant, and count the others."""
    labels = _list_labels(memory)
    languages = languages or _default_languages(labels, memory.source_label)
    no_pairs_error = _choose_languages_error(memory.name, labels, "name two that occur together")
    if languages is None:
        raise no_pairs_error
    source_labels, target_labels = _match_labels(languages, labels, memory.name)
    source = []
    target = []
    numbers = []
    for number, unit in enumerate(memory.units, start=1):
        source_texts = _find_variants(unit, source_labels)
        target_texts = _find_variants(unit, target_labels)
        if len(source_texts) * len(target_texts) > _MAX_PAIRS_PER_UNIT:
            raise InputError(
                f"{memory.name}, unit {number}: has over {_MAX_PAIRS_PER_UNIT:,} pairs"
            )
        for source_text, target_text in product(source_texts, target_texts):
            source.append(source_text)
            target.append(target_text)
            numbers.append(number)
    if not numbers:
        raise no_pairs_error
    skipped = dict(memory.skipped)
    incomplete_count = len(memory.units) - len(set(numbers))
    if incomplete_count:
        skipped["a language is missing"] = incomplete_count
    tags = _fullest_tag(source_labels), _fullest_tag(target_labels)
    known_tags = tags if any(tags) else None
    return SelectedPairs(source, target, numbers, known_tags, skipped, memory.tag_count)


def _first_variants(memory: TranslationMemory, labels: list[str]) -> list[str]:
    return [next(iter(_find_variants(unit, labels)), "") for unit in memory.units]


def select_memory_texts(memory: TranslationMemory, language: str | None) -> TextLines:
    """Select one language's first text from every unit, or an empty one where the unit lacks it.

    The sources serve as ids, by which the catalogues of two languages are paired.
    """
    labels = _list_labels(memory)
    if language is None:
        chosen = labels if len(labels) == 1 else []
    else:
        chosen = matching_labels(language, labels, memory.name)
    if not chosen:
        raise _choose_languages_error(memory.name, labels, "choose among them")
    sources = _first_variants(memory, [memory.source_label])
    texts = _first_variants(memory, chosen)
    are_translations = _without(memory.source_label, chosen) == chosen
    return TextLines(memory.name, texts, sources, is_catalogue=are_translations)
