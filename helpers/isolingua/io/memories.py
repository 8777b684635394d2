"""Two languages, or one, from units that hold a text for each."""

from isolingua.errors import InputError
from isolingua.io.content import UNNAMED_SOURCE, UNNAMED_TARGET, Memory, Pairs
from isolingua.text.languages import language_of, matching_labels

_UNNAMED = (UNNAMED_SOURCE, UNNAMED_TARGET)


def labels_of(memory: Memory) -> list[str]:
    return list(dict.fromkeys(label for unit in memory.units for label in unit))


def _only_two(memory: Memory, labels: list[str]) -> tuple[str, str] | None:
    """The memory's languages, source first, if it has just two."""
    names = list(dict.fromkeys(language_of(label) or label for label in labels))
    source = language_of(memory.source) or memory.source
    if len(names) == 1:  # two varieties of one language
        names = labels
        source = memory.source
    if len(names) != 2:
        return None
    first, second = names
    return (second, first) if second == source else (first, second)


def _side_labels(
    languages: tuple[str, str], labels: list[str], name: str
) -> tuple[list[str], list[str]]:
    """The labels that stand for each side, best first. No label stands for both."""
    source = matching_labels(languages[0], labels, name)
    target = matching_labels(languages[1], labels, name)
    unnamed = [label for label in _UNNAMED if label in labels and label not in source + target]
    if not source:
        source = unnamed[:1]
        unnamed = unnamed[1:]
    if not target:
        target = unnamed[:1]
    only_source = [label for label in source if label not in target[:1]]
    only_target = [label for label in target if label not in source[:1]]
    return only_source, only_target


def text_in(unit: dict[str, str], labels: list[str]) -> str | None:
    for label in labels:
        if label in unit:
            return unit[label]
    return None


def memory_pairs(memory: Memory, name: str, languages: tuple[str, str] | None) -> Pairs:
    """The units that hold both languages. The others are counted."""
    if not memory.units:
        raise InputError(f"{name}: holds no translated text")
    labels = labels_of(memory)
    languages = languages or _only_two(memory, labels)
    source = []
    target = []
    numbers = []
    if languages is not None:
        source_labels, target_labels = _side_labels(languages, labels, name)
        for number, unit in enumerate(memory.units, start=1):
            source_text = text_in(unit, source_labels)
            target_text = text_in(unit, target_labels)
            if source_text is not None and target_text is not None:
                source.append(source_text)
                target.append(target_text)
                numbers.append(number)
    if languages is None or not numbers:
        raise InputError(
            f"{name}: its units are in {', '.join(labels) or 'no language'}; name two that occur "
            "together with the `languages` option"
        )
    skipped = dict(memory.skipped)
    if len(numbers) < len(memory.units):
        skipped["a language is missing"] = len(memory.units) - len(numbers)
    is_named = not set(languages) & set(_UNNAMED)
    return Pairs(source, target, numbers, languages if is_named else None, skipped, memory.tags)


def memory_texts(memory: Memory, name: str, language: str | None) -> list[str]:
    """One language's text for every unit, empty where the unit lacks it."""
    labels = labels_of(memory)
    if language is None:
        wanted = labels if len(labels) == 1 else []
    else:
        wanted = matching_labels(language, labels, name)
    if not wanted:
        raise InputError(
            f"{name}: its units are in {', '.join(labels) or 'no language'}; choose among them "
            "with the `languages` option"
        )
    return [text_in(unit, wanted) or "" for unit in memory.units]
