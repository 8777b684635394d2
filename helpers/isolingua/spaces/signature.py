"""The part of a score's signature that says how its mapping was made."""

from isolingua.compute.cache import digest
from isolingua.compute.locations import short_name
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.mapping_methods import METHODS
from isolingua.spaces.space_map import SpaceMap
from isolingua.spaces.word_rules import SIDES


def mapping_signature(mapping: SpaceMap) -> str:
    """Describe in one line how the map and its anchors were made."""
    fit = mapping.settings
    method = fit["method"]
    if method in METHODS and METHODS[method].strength is not None:
        method += f":{fit['strength']:g}"
    if mapping.anchors.has_links:
        supervision = "dictionary" if fit["seeded"] else "all"
        origin = _anchors_signature(mapping.anchors)
    else:
        supervision = "dictionary" if fit["seeded"] else "identical"
        origin = _vectors_signature(mapping)
    parts = [
        method,
        fit["level"],
        f"norm:{fit['iterations']}",
        f"fit:{supervision}:{len(mapping.fitted)}",
    ]
    if "occurrences" in fit:
        parts.append(f"occurrences:{fit['occurrences']}")
    if mapping.underdetermined:
        parts.append("underdetermined")
    return "|".join(parts + origin)


def _anchors_signature(anchors: Anchors) -> list[str]:
    """Describe the encoders, the options and any transformations behind the anchors."""
    built = anchors.settings
    models = [short_name(built[f"{side}_model"]) for side in SIDES]
    # The digest stands for the data, the model revisions and the remaining options.
    options = {name: value for name, value in built.items() if not name.endswith("_model")}
    anchors_digest = digest(options, anchors.words.table.to_dict("list"))
    parts = [
        "+".join(models),
        "pooled" if built["subwords"] else "whole",
        f"quota:{built['quota']}",
        *(f"transformed:{label}" for label in anchors.transformations),
        f"anchors:{anchors_digest[:6]}",
    ]
    if "precision" in built:
        parts.append(built["precision"])
    return parts


def _vectors_signature(mapping: SpaceMap) -> list[str]:
    """Describe the refinement and the static vectors of a mapping from `map_vectors`."""
    fit = mapping.settings
    anchors = mapping.anchors
    return [
        f"refine:{fit['refinements']}:{fit['frequent']}",
        f"static:{len(anchors.words)}+{len(anchors.targets)}",
        f"vectors:{anchors.settings['vectors'][:6]}",
    ]
