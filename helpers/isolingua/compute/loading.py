"""The one way in which weights are loaded, for encoders and language models, and its checks."""

import json
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from isolingua.atomic import replacing
from isolingua.compute.cache import cache_dir, digest
from isolingua.compute.models import (
    ADAPTER_CONFIG,
    Checkpoint,
    explained,
    quiet_transformers,
)
from isolingua.errors import InputError

if TYPE_CHECKING:
    import torch
    from transformers import PreTrainedModel

CHECKS_VERSION = 1
ADAPTER_WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")
# Parts of a network on which no hidden state or logit of a text depends.
UNUSED_PARTS = {
    "pooler",
    "vision_tower",
    "vision_model",
    "visual",
    "audio_tower",
    "multi_modal_projector",
}

Findings = dict[str, bool]
_unwritten: dict[Path, Findings] = {}  # what a read-only cache could not take


def checked_once(checkpoint: Checkpoint, use: str, check: Callable[[], Findings]) -> Findings:
    """What `check` finds. The cache remembers a pass, so that a warm run loads no weights.

    Call this before anything is served from the cache under the checkpoint's revision.
    """
    key = digest(CHECKS_VERSION, version("transformers"), checkpoint.revision, use)
    path = cache_dir() / "checks" / f"{key}.json"
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    if path in _unwritten:
        return _unwritten[path]
    findings = check()
    try:
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(findings))
    except OSError:
        _unwritten[path] = findings
    return findings


def load_network(
    checkpoint: Checkpoint,
    auto_class: str,
    dtype: "torch.dtype",
    used_part: Callable[["PreTrainedModel"], "PreTrainedModel"] | None = None,
) -> "PreTrainedModel":
    """The network with its adapter, on the CPU, if the files hold every weight that it uses.

    `used_part` picks the part that is wanted, such as the encoder of an encoder-decoder model.
    """
    import torch

    base = checkpoint.base or checkpoint
    _require_whole_files(base)
    adapter_search: dict[str, str | bool] = {"local_files_only": base.offline}
    if checkpoint.base is not None and not base.local:
        adapter_search["subfolder"] = "no-adapter"  # what `_adapter_hidden` does for a folder
    # A network may outlive its caller's inference mode.
    with torch.inference_mode(False), _adapter_hidden(base) as files:
        whole, report = files.load(
            auto_class,
            dtype=dtype,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # so that the report names them
            adapter_kwargs=adapter_search,
        )
        network = whole if used_part is None else used_part(whole)
        _require_weights(base.name, whole, network, report)
        if checkpoint.base is None:
            return network.eval()
        adapted = _add_adapter(checkpoint, whole, needs_head=used_part is None)
    return adapted.eval() if used_part is None else network.eval()


@contextmanager
def unmapped_files() -> Iterator[None]:
    """Have transformers read weights a tensor at a time, as it does on Windows.

    A mapped file stays in memory until all of it is loaded. That costs nothing if the weights are
    used as they lie, but it is a second copy if they are converted to another type.
    """
    from transformers import modeling_utils

    usual_open = modeling_utils.safe_open

    def open_to_read(*arguments: Any, **options: Any) -> Any:
        if "backend" in options:  # older releases have no choice
            options["backend"] = "pread"
        return usual_open(*arguments, **options)

    with patch.object(modeling_utils, "safe_open", open_to_read):
        yield


@contextmanager
def _adapter_hidden(checkpoint: Checkpoint) -> Iterator[Checkpoint]:
    """A folder's files without its adapter.

    transformers would add an adapter that lies beside the weights, and report on the adapter alone.
    """
    if not (checkpoint.local and checkpoint.has(ADAPTER_CONFIG)):
        yield checkpoint
        return
    with TemporaryDirectory(
        prefix=f"{checkpoint.folder.name}-", ignore_cleanup_errors=True
    ) as view:
        for stamp in checkpoint.stamps:
            if stamp.path.name == ADAPTER_CONFIG:
                continue
            try:
                Path(view, stamp.path.name).symlink_to(stamp.path)
            except OSError:  # Windows allows links only to some users
                shutil.copy(stamp.path, view)
        yield replace(checkpoint, name=view)


def _require_whole_files(checkpoint: Checkpoint) -> None:
    """Name a weights file that is cut off, which the library's own error does not."""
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


def _require_weights(
    name: str, whole: "PreTrainedModel", network: "PreTrainedModel", report: dict[str, Collection]
) -> None:
    in_use = {id(weight) for weight in network.parameters()}
    used = {
        key
        for key, weight in whole.named_parameters(remove_duplicate=False)
        if id(weight) in in_use and UNUSED_PARTS.isdisjoint(key.split("."))
    }
    misshapen = used.intersection(key for key, *_ in report["mismatched_keys"])
    if misshapen:
        raise InputError(
            f"{name}: config.json gives another shape to {_listed(misshapen)}; "
            "the config and the weights must be of one model"
        )
    missing = used.intersection(report["missing_keys"])
    if not missing:
        return
    advice = "save the whole model again"
    first = min(missing)
    renamed = [key for key in report["unexpected_keys"] if key.endswith(f".{first}")]
    if renamed:
        prefix = min(renamed).removesuffix(first)
        advice = f"its names begin with {prefix!r}, so save the model without its wrapper"
    raise InputError(
        f"{name}: the checkpoint lacks {_listed(missing)}, which would be random; {advice}"
    )


def _listed(keys: Collection[str]) -> str:
    shown = ", ".join(sorted(keys)[:4])
    if len(keys) > 4:
        return f"{len(keys)} weights ({shown}, ...)"
    return f"the weights {shown}"


def _add_adapter(
    checkpoint: Checkpoint, network: "PreTrainedModel", needs_head: bool
) -> "PreTrainedModel":
    """Put the adapter's layers into the network, and return PEFT's wrapper of it."""
    name = checkpoint.name
    try:
        import peft
    except ImportError:
        raise InputError(
            f"{name} holds an adapter, which needs peft: pip install 'isolingua[peft]'"
        ) from None
    if not any(checkpoint.has(filename) for filename in ADAPTER_WEIGHTS):
        raise InputError(f"{name}: has an {ADAPTER_CONFIG}, but no {ADAPTER_WEIGHTS[0]}")
    _require_whole_files(checkpoint)

    with explained(f"{name}: the adapter cannot be loaded"), quiet_transformers():
        config = peft.PeftConfig.from_pretrained(str(checkpoint.folder))
        config.inference_mode = True
        config.base_model_name_or_path = network.name_or_path
        weights = peft.load_peft_weights(str(checkpoint.folder), device="cpu")
        if not needs_head:
            if config.is_prompt_learning:
                raise InputError(f"{name}: an adapter that adds a prompt cannot encode words")
            config.task_type = None
            weights = _without_head(weights, network.base_model_prefix)
        adapted = peft.get_peft_model(network, config)
        report: Any = peft.set_peft_model_state_dict(adapted, weights)

    missing = [key for key in report.missing_keys if adapted.active_adapter in key.split(".")]
    missing = [key for key in missing if UNUSED_PARTS.isdisjoint(key.split("."))]
    if missing and not config.is_prompt_learning:  # a prompt is loaded apart from the report
        raise InputError(f"{name}: the adapter lacks {_listed(missing)}; is its base model right?")
    if report.unexpected_keys and not config.is_prompt_learning:
        raise InputError(
            f"{name}: the base model has no place for {_listed(report.unexpected_keys)}; "
            "the adapter is for another model or task"
        )
    return adapted


def _without_head(weights: dict[str, "torch.Tensor"], body: str) -> dict[str, "torch.Tensor"]:
    """The weights of an adapter that was trained under some head, named for the body alone."""
    outer = "base_model.model."
    inner = f"{outer}{body}."
    renamed = {
        outer + key.removeprefix(inner): weight
        for key, weight in weights.items()
        if key.startswith(inner)
    }
    return renamed or weights


@contextmanager
def inference(device: str) -> Iterator[None]:
    """No gradients, no notes from transformers, and no lower precision set by the caller."""
    import torch

    full_precision = torch.autocast(torch.device(device).type, enabled=False)
    with torch.no_grad(), full_precision, quiet_transformers():
        yield


def changes_its_weights(network: "PreTrainedModel") -> bool:
    """Test whether the first forward pass rescales the linear layers, as RWKV's does.

    Call it on a network that has not yet run. The answer is part of the model's cache keys.
    """
    import torch

    layers = [layer for layer in network.modules() if type(layer) is torch.nn.Linear]
    before = [layer.weight[:1].nan_to_num() for layer in layers]
    ids = torch.arange(4, device=network.device)[None]
    with inference(network.device.type):
        network(input_ids=ids, attention_mask=torch.ones_like(ids))
    after = [layer.weight[:1].nan_to_num() for layer in layers]
    return not all(map(torch.equal, before, after))
