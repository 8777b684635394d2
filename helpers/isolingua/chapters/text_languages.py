"""Find the languages of the user's own text, for which no default may stand in."""

import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any

from isolingua.chapters.settings import PAIR_LANGUAGES, Settings
from isolingua.errors import InputError, InputWarning
from isolingua.io.corpus import read_parallel
from isolingua.io.file_names import file_language
from isolingua.text.languages import labels_conflict, language_of

ADVICE = "name the files as in talks.en and talks.fr, or give source_language and target_language"


@lru_cache  # a sweep asks for each of its points
def _declared(path: str, modified: int, **options: Any) -> tuple[str | None, ...]:
    """Return the two languages that a file with both sides names, as far as it does."""
    try:
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # the chapter warns
            return read_parallel(path, **options).languages or (None, None)
    except InputError as error:  # the advice must name the settings, not the reader's argument
        names = "`source_language` and `target_language`"
        raise InputError(str(error).replace("`languages`", names)) from None


def _in_order(found: list[str | None], wanted: list[str]) -> list[str | None]:
    """Order a file's two languages so that a wanted one comes on its side."""
    for side, language in enumerate(wanted):
        if language and language_of(found[1 - side]) == language_of(language):
            return found[::-1] if language_of(found[side]) != language_of(language) else found
    return found


def _named_by_files(settings: Settings, source_file: str, given: list[str]) -> list[str | None]:
    """Return the source's and the target's language as the files name them, or None for each."""
    if settings.target_file:
        found = [file_language(source_file), file_language(settings.target_file)]
        return [None, None] if found[0] == found[1] else found
    modified = Path(source_file).expanduser().stat().st_mtime_ns
    options = settings.model_dump(include={"columns", "header", "encoding"})
    found = list(_declared(source_file, modified, **options))
    if settings.columns:
        return found
    defaults = [getattr(settings, name) for name in PAIR_LANGUAGES]
    is_default_pair = {language_of(label) for label in found} == set(defaults)
    return _in_order(found, defaults if is_default_pair else given)


def with_text_languages(settings: Settings) -> Settings:
    """Return the settings with both languages of a `source_file`: those given, else the files'."""
    chosen = settings.model_dump(include=set(PAIR_LANGUAGES), exclude_unset=True)
    given = [chosen.get(name, "") for name in PAIR_LANGUAGES]
    if not settings.source_file or all(given):
        return settings
    found = _named_by_files(settings, settings.source_file, given)
    for name, language in zip(PAIR_LANGUAGES, found, strict=True):
        if not chosen.setdefault(name, language):
            raise InputError(f"{settings.source_file}: its {name} is not known; {ADVICE}")
    return settings.changed(**chosen)


def translation_language(settings: Settings) -> str:
    """Return the one language of `paraphrase_files`: that given, else that of their names."""
    named = {file_language(path) for path in settings.paraphrase_files or ()}
    found = sorted(tag for tag in named if tag and language_of(tag) != "en")
    is_given = "translated_languages" in settings.model_fields_set
    languages = settings.translated_languages if is_given else found
    codes = {language_of(label) or label for label in languages}
    if len(codes) != 1 or (len(found) == 1 and labels_conflict(found[0], languages[0])):
        names = f"; their names say {', '.join(found)}" if found else ""
        raise InputError(f"set translated_languages to the one language of paraphrase_files{names}")
    return languages[0] if is_given else codes.pop()
