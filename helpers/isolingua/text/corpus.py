"""Parallel text: two lists of sentences that translate each other."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from isolingua.arguments import as_strings
from isolingua.errors import InputError
from isolingua.text.links import Languages
from isolingua.text.markup import remove_markup
from isolingua.text.menu_keys import remove_menu_keys


def require_equal_lengths(source: Sequence[str], target: Sequence[str]) -> None:
    if len(source) != len(target):
        raise InputError(f"the source has {len(source):,} lines and the target {len(target):,}")


@dataclass(frozen=True, repr=False)
class Corpus:
    """Parallel text, in which sentence `i` of `source` translates sentence `i` of `target`.

    Attributes:
        source: The sentences of one language.
        target: Their translations.
        skipped: How many pairs were left out, by reason.
        languages: The source's language and the target's, with any region or script; None if
            neither is known. A PO file often names only its target, as in `(None, "pl")`.
        markup: How many tags, placeholders, escapes and other marks were taken out of the text.
    """

    source: Sequence[str]
    target: Sequence[str]
    skipped: Mapping[str, int] = field(default_factory=dict, compare=False)
    languages: Languages | None = field(default=None, compare=False)
    markup: Mapping[str, int] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        for side in (self.source, self.target):
            if isinstance(side, str) or not hasattr(side, "__len__"):
                raise InputError(
                    f"each side of a Corpus must be a list of sentences, not "
                    f"{type(side).__name__}; read files with read_parallel()"
                )
        require_equal_lengths(self.source, self.target)

    def __len__(self) -> int:
        return len(self.source)

    @property
    def empty(self) -> int:
        """The number of pairs with an empty side. They keep their place and get no links."""
        return sum(not all(pair) for pair in zip(self.source, self.target, strict=True))

    def without(self, sentences: Iterable[str], reason: str = "held out") -> "Corpus":
        """Remove the pairs that have one of these sentences on either side, such as a test set's.

        Args:
            sentences: The sentences to keep out.
            reason: What `skipped` is to count the removed pairs under.

        Returns:
            A new corpus.

        Example:
            >>> il.Corpus(["Yes", "No"], ["Ja", "Nein"]).without(["Nein"]).source
            ['Yes']
        """
        banned = {sentence.strip() for sentence in as_strings("sentences", sentences)}
        pairs = zip(self.source, self.target, strict=True)
        kept = [pair for pair in pairs if banned.isdisjoint(pair)]
        return replace(
            self,
            source=[source for source, _ in kept],
            target=[target for _, target in kept],
            skipped={**self.skipped, reason: len(self) - len(kept)},
        )

    def without_markup(self) -> "Corpus":
        """Remove tags, placeholders and escapes, and leave every word at its position.

        Subword pieces are joined, and the marks of menu keys are removed where messages use them.

        Returns:
            A new corpus, whose `markup` counts what was removed.

        Example:
            >>> corpus = il.Corpus(["<b>Salt</b> &amp; oil"], ["Salz und Öl"]).without_markup()
            >>> corpus.source, corpus.markup
            (['Salt & oil'], {'escapes': 1, 'tags': 2})
        """
        source, source_counts = remove_markup(self.source)
        target, target_counts = remove_markup(self.target)
        source, target, key_count = remove_menu_keys(source, target)
        key_counts = Counter({"menu keys": key_count})
        counts = Counter(self.markup) + source_counts + target_counts + key_counts
        return replace(self, source=source, target=target, markup=dict(counts))

    def __repr__(self) -> str:
        notes = [f"{len(self):,} pairs", f"{self.empty:,} with an empty side"]
        notes += [f"{count:,} skipped: {reason}" for reason, count in self.skipped.items()]
        notes += [f"{count:,} {kind} taken out" for kind, count in self.markup.items()]
        return f"Corpus({'; '.join(notes)})"
