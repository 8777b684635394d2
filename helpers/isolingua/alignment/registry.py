"""The aligners by name. To add one, subclass `AlignmentModel` and give it a row in `ALIGNERS`."""

from pkgutil import resolve_name
from typing import NamedTuple

from isolingua.alignment.link_selection import POSTERIOR, LinkRule
from isolingua.alignment.model import AlignmentModel, EncoderOptions
from isolingua.alignment.symmetrization import HEURISTICS
from isolingua.errors import InputError

DEFAULT_METHOD = "hmm"  # the most accurate that needs no download
SYMMETRIZE = (*HEURISTICS, POSTERIOR)


class AlignerEntry(NamedTuple):
    """An aligner's model class, and its defaults."""

    model_path: str  # "folder:class" of its model, which is imported on first use
    symmetrize: str  # the default
    threshold: float  # the default, for posterior decoding
    has_encoder: bool = False

    @property
    def model(self) -> type[AlignmentModel]:
        return resolve_name(f"isolingua.alignment.{self.model_path}")

    def rule(self, symmetrize: str | None, threshold: float | None) -> LinkRule:
        """Check a caller's `symmetrize` and `threshold`, and fill in this aligner's defaults."""
        if symmetrize in ALIGNERS:
            raise InputError(f"{symmetrize!r} is no way to symmetrize; give it as the method")
        if symmetrize is not None and symmetrize not in SYMMETRIZE:
            raise InputError(
                f"symmetrize must be one of {', '.join(SYMMETRIZE)}, not {symmetrize!r}"
            )
        if threshold is None:
            return LinkRule(symmetrize or self.symmetrize, self.threshold)
        if not 0 <= threshold < 1:
            raise InputError(f"threshold must be at least 0 and below 1, not {threshold!r}")
        if symmetrize not in (None, POSTERIOR):
            raise InputError(
                f"a threshold chooses the links itself, so it cannot go with {symmetrize!r}; "
                "leave out symmetrize or the threshold"
            )
        return LinkRule(POSTERIOR, float(threshold))


ALIGNERS = {
    "fast_align": AlignerEntry("fast_align:FastAlign", "intersect", 0.5),
    "hmm": AlignerEntry("hmm:Hmm", POSTERIOR, 0.5),
    # Just below a half, it keeps a link of which only one direction is sure.
    "neural": AlignerEntry("neural:Neural", POSTERIOR, 0.48, has_encoder=True),
}


def find_aligner(name: str, options: EncoderOptions) -> AlignerEntry:
    """Look up an aligner. Refuse an unknown name, or encoder options that it cannot use."""
    if name not in ALIGNERS:
        raise InputError(f"method must be one of {', '.join(ALIGNERS)}, not {name!r}")
    names_encoder = options.model is not None or options.layers is not None
    if names_encoder and not ALIGNERS[name].has_encoder:
        raise InputError(f"{name} has no encoder; a model and layers are for the method neural")
    return ALIGNERS[name]
