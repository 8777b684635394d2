"""The languages of a lexicon's two sides: as tags such as `pt-BR`, and as codes such as `pt`."""

from collections.abc import Sequence

from isolingua.alignment.aligner import languages_of_sides
from isolingua.errors import InputError
from isolingua.text.corpus import Corpus
from isolingua.text.languages import language_of, language_tag
from isolingua.text.links import Languages


def language_codes(labels: Languages) -> Languages:
    """Return each language's code without its region and script, or None where it is not known."""
    return language_of(labels[0]), language_of(labels[1])


def resolve_languages(given: Sequence[str | None] | None, stated: Languages) -> Languages:
    """Return the tags of the given languages, or else of those that the input states.

    A bare `pt` does not take the region from a stated `pt-BR`. Swapped languages are refused.
    """
    labels = languages_of_sides(Corpus([], []), given)
    codes = language_codes(labels)
    stated_codes = language_codes(stated)
    if codes == stated_codes[::-1] and codes != stated_codes:
        raise InputError(
            f"the languages are {stated}, not {labels}; read a corpus with the languages in the "
            "order that you want, or use its lexicon's reversed()"
        )
    tags = []
    for label, stated_label, code in zip(labels, stated, stated_codes, strict=True):
        if stated_label and (not label or language_tag(label) == code):
            label = stated_label
        tags.append(language_tag(label) if label else None)
    return tags[0], tags[1]
