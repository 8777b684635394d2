"""The encoders that the settings of anchors name: how they are stored, found and checked."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from isolingua.compute.locations import locate, shareable_name
from isolingua.errors import InputError
from isolingua.spaces.word_rules import SIDES

if TYPE_CHECKING:
    from isolingua.encoding.interface import Encoder

Settings = dict[str, Any]


def without_folders(settings: Settings) -> Settings:
    """Return the settings for a file, in which a local encoder has only its own name."""
    stored = dict(settings)
    keys = settings.get("encoder_keys", ["", ""])
    for side, key in zip(SIDES, keys, strict=True):
        if f"{side}_model" in settings:
            stored[f"{side}_model"] = shareable_name(settings[f"{side}_model"], key)
    return stored


def with_models(
    settings: Settings, source_model: str | Path | None, target_model: str | Path | None
) -> Settings:
    """Return the settings with the given models, after checking that they are the right ones."""
    settings = dict(settings)
    for side, model in zip(SIDES, (source_model, target_model), strict=True):
        if model is not None:
            settings[f"{side}_model"] = encoder_of(settings, side, model).name
    return settings


def encoder_of(settings: Settings, side: str, model: str | Path | None = None) -> "Encoder":
    """Load one side's encoder, from `model` if that is given, and refuse any other encoder."""
    from isolingua.encoding.encoders import load_encoder

    if "encoder_keys" not in settings:
        raise InputError("these vectors have no encoder, so they do not depend on a context")
    key = settings["encoder_keys"][SIDES.index(side)]
    advice = f"Give it to load_mapping() or load_anchors() as `{side}_model`"
    model = model or locate(settings[f"{side}_model"], key, advice)
    encoder = load_encoder(model, settings["layers"], settings["max_length"])
    if encoder.key != key:
        raise InputError(
            f"{model} is not the {side} encoder of these anchors, or has changed since they were "
            f"built. {advice} as it was, or build them again"
        )
    return encoder
