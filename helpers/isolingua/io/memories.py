"""Select two languages, or one, from a translation memory."""

from isolingua.errors import InputError
from isolingua.io.content import UNNAMED_SOURCE, UNNAMED_TARGET, SelectedPairs, TranslationMemory
from isolingua.text.languages import language_of, matching_labels

_UNNAMED_LABELS = (UNNAMED_SOURCE, UNNAMED_TARGET)


def _list_labels(memory: TranslationMemory) -> list[str]:
    return list(dict.fromkeys(label for unit in memory.units for label in unit))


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


def _match_labels(
    languages: tuple[str, str], labels: list[str], name: str
) -> tuple[list[str], list[str]]:
    """Return the labels that stand for each side, best first. Neither has the other's best."""
    source = matching_labels(languages[0], labels, name)
    target = matching_labels(languages[1], labels, name)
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


def _find_text(unit: dict[str, str], labels: list[str]) -> str | None:
    """Return the unit's text under the first of the labels that it has."""
    for label in labels:
        if label in unit:
            return unit[label]
    return None


def select_memory_pairs(
    memory: TranslationMemory, languages: tuple[str, str] | None
) -> SelectedPairs:
    """Select the units that hold both languages, and count the others."""
    if not memory.units:
        raise InputError(f"{memory.name}: holds no translated text")
    labels = _list_labels(memory)
    languages = languages or _default_languages(labels, memory.source_label)
    source = []
    target = []
    numbers = []
    if languages is not None:
        source_labels, target_labels = _match_labels(languages, labels, memory.name)
        for number, unit in enumerate(memory.units, start=1):
            source_text = _find_text(unit, source_labels)
            target_text = _find_text(unit, target_labels)
            if source_text is not None and target_text is not None:
                source.append(source_text)
                target.append(target_text)
                numbers.append(number)
    if languages is None or not numbers:
        raise _choose_languages_error(memory.name, labels, "name two that occur together")
    skipped = dict(memory.skipped)
    if len(numbers) < len(memory.units):
        skipped["a language is missing"] = len(memory.units) - len(numbers)
    named_languages = languages if set(languages).isdisjoint(_UNNAMED_LABELS) else None
    return SelectedPairs(source, target, numbers, named_languages, skipped, memory.tag_count)


def select_memory_texts(memory: TranslationMemory, language: str | None) -> list[str]:
    """Select one language's text from every unit, with an empty one where the unit lacks it."""
    labels = _list_labels(memory)
    if language is None:
        chosen = labels if len(labels) == 1 else []
    else:
        chosen = matching_labels(language, labels, memory.name)
    if not chosen:
        raise _choose_languages_error(memory.name, labels, "choose among them")
    return [_find_text(unit, chosen) or "" for unit in memory.units]
