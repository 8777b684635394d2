"""How the words of anchors were split and keyed, so that later look-ups can do the same."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from isolingua.arguments import as_strings
from isolingua.errors import InputError
from isolingua.text.corpus import Corpus
from isolingua.text.links import Links
from isolingua.text.words import Tokens, split_words, tokenize, word_key

SIDES = ("source", "target")
LANGUAGE_AWARE = "icu"
_TURKISH_CAPITALS = {"ı": "I", "i": "İ"}


@dataclass(frozen=True)
class WordRules:
    """How one side's sentences are split into words, and its words turned into look-up keys.

    Attributes:
        tokenizer: The name of the word tokenizer.
        language: The side's language. Only the language-aware tokenizer uses it.
        aliases: Further keys under which a word is found; see `with_aliases`.
    """

    tokenizer: str = "words"
    language: str | None = None
    aliases: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    @property
    def language_aware(self) -> bool:
        return self.tokenizer == LANGUAGE_AWARE

    def key(self, word: str) -> str:
        key = word_key(word, self.language if self.language_aware else None)
        return self.aliases.get(key, key)

    def keys(self, words: Iterable[str]) -> list[str]:
        return [self.key(word) for word in words]

    def split(self, sentence: str) -> list[str]:
        return split_words(sentence, self.tokenizer, self.language)

    def tokenize(self, sentences: Iterable[str]) -> Tokens:
        return tokenize(sentences, self.tokenizer, self.language)


def with_aliases(rules: WordRules, vocabulary: Iterable[str]) -> WordRules:
    """Add aliases for capitalized words that were put in lower case without their language.

    A dictionary may have been read so. Turkish Işık then comes as işık and not ışık, and İyi as
    iyi with a second dot. An alias never hides a word of the vocabulary.
    """
    if rules.language is None:
        return rules
    words = {word for word in vocabulary if word[:1] in _TURKISH_CAPITALS}
    aliases = {}
    for word in words:
        alias = word_key(_TURKISH_CAPITALS[word[0]] + word[1:])
        if alias not in words:
            aliases[alias] = word
    return replace(rules, aliases=aliases)


def rules_of(tokens: Tokens) -> WordRules:
    """Return the rules that split these tokens, with any language that the tokenizer detected."""
    return WordRules(tokens.tokenizer, tokens.language)


def rules_for_links(corpus: Corpus, links: Links) -> tuple[WordRules, WordRules]:
    """Return the rules by which each side was split when these links were made."""
    if links.tokenizer != LANGUAGE_AWARE:
        return WordRules(links.tokenizer), WordRules(links.tokenizer)
    source_language, target_language = links.languages
    if not any(links.languages) and corpus.languages:
        source_language, target_language = corpus.languages
    return WordRules(links.tokenizer, source_language), WordRules(links.tokenizer, target_language)


def rules_to_settings(source: WordRules, target: WordRules) -> dict[str, Any]:
    """Convert the rules to settings of anchors. Only language-aware rules are recorded."""
    if not source.language_aware:
        return {}
    return {"tokenizer": source.tokenizer, "languages": [source.language, target.language]}


def rules_from_settings(settings: Mapping[str, Any], side: str) -> WordRules:
    """Read one side's rules from the settings of anchors."""
    if "tokenizer" not in settings:
        return WordRules()
    return WordRules(settings["tokenizer"], settings["languages"][SIDES.index(side)])


def keyed_dictionary(
    dictionary: Mapping[str, Iterable[str]], source: WordRules, target: WordRules
) -> dict[str, frozenset[str]]:
    """Put a dictionary's words and translations under their keys. A lone string is one word."""
    keyed: dict[str, frozenset[str]] = {}
    for word, translations in dictionary.items():
        if not isinstance(word, str) or not isinstance(translations, Iterable):
            raise InputError(
                f"a dictionary must map words to translations, not {word!r} to {translations!r}; "
                "see read_dictionary()"
            )
        if isinstance(translations, str):
            translations = [translations]
        translations = as_strings(f"dictionary[{word!r}]", translations)
        key = source.key(word)
        keyed[key] = keyed.get(key, frozenset()).union(target.keys(translations))
    return keyed
