"""The table of aligners. A new one is a subclass of `Model` and a row."""

from pkgutil import resolve_name
from typing import NamedTuple

from isolingua.alignment.decoding import POSTERIOR, Rule
from isolingua.alignment.model import EncoderOptions, Model
from isolingua.alignment.symmetrization import METHODS
from isolingua.errors import InputError

SYMMETRIZE = (*METHODS, POSTERIOR)


class Method(NamedTuple):
    path: str  # of its `Model`, which is imported when it is used
    symmetrize: str
    threshold: float
    has_encoder: bool = False

    @property
    def model(self) -> type[Model]:
        return resolve_name(f"isolingua.alignment.{self.path}")

    def rule(self, symmetrize: str | None, threshold: float | None) -> Rule:
        """The rule that a caller asks for, completed by this method's defaults."""
        if symmetrize in ALIGNERS:
            raise InputError(f"{symmetrize!r} is no way to symmetrize; say method={symmetrize!r}")
        if symmetrize is not None and symmetrize not in SYMMETRIZE:
            raise InputError(
                f"symmetrize must be one of {', '.join(SYMMETRIZE)}, not {symmetrize!r}"
            )
        if threshold is None:
            return Rule(symmetrize or self.symmetrize, self.threshold)
        if not 0 <= threshold < 1:
            raise InputError(f"threshold must be at least 0 and below 1, not {threshold!r}")
        if symmetrize not in (None, POSTERIOR):
            raise InputError(
                f"a threshold chooses the links itself, so leave out symmetrize={symmetrize!r}; "
                "or select from its links with links.where(links.scores > threshold)"
            )
        return Rule(POSTERIOR, float(threshold))


ALIGNERS = {
    "fast_align": Method("fast_align_model:FastAlign", "intersect", 0.5),
    "hmm": Method("hmm:Hmm", POSTERIOR, 0.5),
    "neural": Method("neural:Neural", POSTERIOR, 0.48, has_encoder=True),
}


def find_method(name: str, options: EncoderOptions) -> Method:
    if name not in ALIGNERS:
        raise InputError(f"method must be one of {', '.join(ALIGNERS)}, not {name!r}")
    names_encoder = options.model is not None or options.layers is not None
    if names_encoder and not ALIGNERS[name].has_encoder:
        raise InputError(f'{name} has no encoder; `model` and `layers` are for method="neural"')
    return ALIGNERS[name]
