"""Load the weights of an encoder or a language model, and refuse them if any would be random."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from isolingua.atomic import replacing
from isolingua.compute.cache import cache_dir, digest
from isolingua.compute.models import (
    ADAPTER_CONFIG,
    ADAPTER_WEIGHTS,
    Checkpoint,
    explain_errors,
    quiet_transformers,
)
from isolingua.errors import InputError
from isolingua.extras import require_extra

if TYPE_CHECKING:
    import torch
    from transformers import PreTrainedModel

CHECKS_VERSION = 2  # raise it to have every model checked again
WEIGHTS_NAMED = 4  # in an error, which is one line
# No hidden state or logit of a text depends on these modules, so their weights may be missing.
UNUSED_MODULES = {
    "pooler",
    "vision_tower",
    "vision_model",
    "visual",
    "audio_tower",
    "multi_modal_projector",
}

Quirks = dict[str, bool]  # by name, whether a model has a quirk, such as `needs_spaces`
_unsaved_quirks: dict[Path, Quirks] = {}  # those that a read-only cache could not store


def check_once(checkpoint: Checkpoint, use: str, check: Callable[[], Quirks]) -> Quirks:
    """Run `check` on a model once and cache its quirks, so that a warm run loads no weights.

    Call this before serving anything from the cache under the checkpoint's revision. A check that
    raises is not cached, so a faulty model is refused every time.
    """
    key = digest(CHECKS_VERSION, version("transformers"), checkpoint.revision, use)
    path = cache_dir() / "checks" / f"{key}.json"
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    if path in _unsaved_quirks:
        return _unsaved_quirks[path]
    quirks = check()
    try:
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(quirks))
    except OSError:
        _unsaved_quirks[path] = quirks
    return quirks


@contextmanager
def inference(device: str) -> Iterator[None]:
    """Run a network without gradients, transformers' notes or the caller's own autocast."""
    import torch

    full_precision = torch.autocast(torch.device(device).type, enabled=False)
    with torch.no_grad(), full_precision, quiet_transformers():
        yield


def load_network(
    checkpoint: Checkpoint,
    auto_class: str,
    dtype: "torch.dtype",
    used_part: Callable[["PreTrainedModel"], "PreTrainedModel"] | None = None,
) -> "PreTrainedModel":
    """Load a network with its adapter, on the CPU and in evaluation mode.

    Args:
        checkpoint: The model or adapter.
        auto_class: The name of one of transformers' Auto classes.
        dtype: The type of the weights.
        used_part: Picks the module to return, such as the encoder of an encoder-decoder model.
            The weights of the others, and an adapter's head, are then not needed.
    """
    import torch

    base = checkpoint.base or checkpoint
    _require_intact_files(base)
    # Any adapter has been downloaded, so the hub is not asked for one.
    # transformers would apply an adapter that lies beside the weights, and then report on the
    # adapter's weights alone. So it is told to look for one where there is none.
    no_adapter = {"subfolder": "no-adapter"} if base.has(ADAPTER_CONFIG) else {}
    with torch.inference_mode(False):  # the network may outlive its caller's inference mode
        whole, report = base.load(
            auto_class,
            dtype=dtype,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # so that the report names them
            adapter_kwargs={"local_files_only": True, **no_adapter},
        )
        network = whole if used_part is None else used_part(whole)
        _require_all_weights(base.name, whole, network, report)
        if checkpoint.base is None:
            return network.eval()
        adapted = _load_adapter(checkpoint, whole, with_head=used_part is None)
    return adapted.eval() if used_part is None else network.eval()


def _require_intact_files(checkpoint: Checkpoint) -> None:
    """Refuse a weights file that is cut off. The library's own error does not name the file."""
    from safetensors import SafetensorError, safe_open

    for path in sorted(checkpoint.folder.glob("*model*.safetensors")):
        if path.name.startswith("."):
            continue
        try:
            with safe_open(path, "pt"):
                pass
        except (SafetensorError, OSError) as error:
            raise InputError(
                f"{path}: cut off or damaged ({error}); download or save it again"
            ) from None


def _require_all_weights(
    name: str, whole: "PreTrainedModel", network: "PreTrainedModel", report: dict[str, Collection]
) -> None:
    """Refuse missing or misshapen weights in `network`, which is all or part of `whole`."""
    network_weights = {id(weight) for weight in network.parameters()}
    needed = {
        key
        for key, weight in whole.named_parameters(remove_duplicate=False)
        if id(weight) in network_weights and _affects_text(key)
    }
    misshapen = needed.intersection(key for key, *_ in report["mismatched_keys"])
    if misshapen:
        raise InputError(
            f"{name}: config.json gives another shape to {_name_weights(misshapen)}; "
            "the config and the weights must be of one model"
        )
    missing = needed.intersection(report["missing_keys"])
    if not missing:
        return
    advice = "save the whole model again"
    first = min(missing)
    prefixed = [key for key in report["unexpected_keys"] if key.endswith(f".{first}")]
    if prefixed:
        prefix = min(prefixed).removesuffix(first)
        advice = f"its names begin with {prefix!r}, so save the model without its wrapper"
    raise InputError(
        f"{name}: the checkpoint lacks {_name_weights(missing)}, which would be random; {advice}"
    )


def _load_adapter(
    checkpoint: Checkpoint, network: "PreTrainedModel", with_head: bool
) -> "PreTrainedModel":
    """Put the adapter's layers into the network, and return PEFT's wrapper around it."""
    require_extra("peft")
    import peft

    name = checkpoint.name
    if not any(checkpoint.has(filename) for filename in ADAPTER_WEIGHTS):
        raise InputError(f"{name}: has an {ADAPTER_CONFIG}, but no {ADAPTER_WEIGHTS[0]}")
    _require_intact_files(checkpoint)

    with explain_errors(f"{name}: the adapter cannot be loaded"), quiet_transformers():
        config = peft.PeftConfig.from_pretrained(str(checkpoint.folder))
        config.inference_mode = True
        config.base_model_name_or_path = network.name_or_path
        key_mapping = None
        if not with_head:
            if config.is_prompt_learning:
                raise InputError(f"{name}: an adapter that adds a prompt cannot encode words")
            config.task_type = None
            # Trained under a head, BERT's `encoder.layer` is saved as `bert.encoder.layer`.
            key_mapping = {rf"^{re.escape(network.base_model_prefix)}\.": ""}
        # These two calls are `PeftModel.from_pretrained`, but they give us its report.
        adapted = peft.get_peft_model(network, config)
        report: Any = adapted.load_adapter(
            str(checkpoint.folder),
            adapted.active_adapter,
            torch_device="cpu",
            key_mapping=key_mapping,
            strict_adapter_check="ignore",
        )
    if config.is_prompt_learning:  # a prompt is loaded apart from the report
        return adapted

    missing = [key for key in report.missing_keys if _affects_text(key)]
    if missing:
        raise InputError(
            f"{name}: the adapter lacks {_name_weights(missing)}; is its base model right?"
        )
    body = tuple(f"base_model.model.{child}." for child, _ in network.named_children())
    unexpected = [key for key in report.unexpected_keys if with_head or key.startswith(body)]
    if unexpected:
        raise InputError(
            f"{name}: the base model has no place for {_name_weights(unexpected)}; "
            "the adapter is for another model or task"
        )
    return adapted


def _affects_text(key: str) -> bool:
    """Test whether the weight of this name has any effect on a text's states or logits."""
    return UNUSED_MODULES.isdisjoint(key.split("."))


def _name_weights(keys: Collection[str]) -> str:
    """List the first few weights, for an error message."""
    shown = ", ".join(sorted(keys)[:WEIGHTS_NAMED])
    if len(keys) > WEIGHTS_NAMED:
        return f"{len(keys)} weights ({shown}, ...)"
    return f"the weights {shown}"
