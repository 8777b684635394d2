"""Where released modules and names are now, so that code written against them keeps working."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# `module` for a whole module, and `module:name` for a name that did not go with its module.
MOVED = {
    "io.cache": "compute.cache",
    "io.catalogue": "datasets.catalogue",
    "io.cluster": "compute.cluster",
    "io.datasets": "datasets.corpora",
    "io.datasets:download_elmo": "datasets.pretrained:download_elmo",
    "io.datasets:held_out_senses": "datasets.senses:held_out_senses",
    "io.datasets:load_dictionary": "datasets.dictionaries:load_dictionary",
    "io.datasets:load_gold_links": "datasets.gold_links:load_gold_links",
    "io.datasets:load_multiparallel": "datasets.multiparallel:load_multiparallel",
    "io.datasets:load_paraphrases": "datasets.multiparallel:load_paraphrases",
    "io.datasets:load_wikipedia_vectors": "datasets.pretrained:load_wikipedia_vectors",
    "io.datasets:pivot_join": "datasets.multiparallel:pivot_join",
    "io.datasets:sample_table": "datasets.sample:sample_table",
    "io.dictionary:as_dictionary": "text.dictionary:as_dictionary",
    "io.download": "datasets.download",
    "io.models": "compute.models",
    "io.onednn": "compute.onednn",
    "io.progress": "compute.progress",
    "io.resources": "datasets.resources",
    "io.words": "text.words",
    "io.words:bare": "text.words:without_optional_marks",
    "lm.training:train": "lm.training:train_language_model",
    "plots.scores:metric_curves": "plots.languages:metric_curves",
    "runner.chapter": "chapters.chapter",
    "runner.comparison": "chapters.comparison",
    "runner.notebooks:FORWARDED": "chapters.messages:FORWARDED",
    "runner.notebooks:INJECTED_MARK": "chapters.cells:INJECTED_MARK",
    "runner.pair": "chapters.pair",
    "runner.paraphrase_study": "chapters.paraphrase_study",
    "runner.results": "chapters.results",
    "runner.searchable": "lexicon.searchable",
    "runner.settings": "chapters.settings",
    "runner.settings:find_shipped": "chapters.profiles:find_shipped",
    "runner.settings:read_yaml": "chapters.yaml_text:read_yaml",
    "runner.settings:resolve": "chapters.profiles:resolve",
    "spaces.building:own_vectors": "spaces.averaging:word_vectors",
    "spaces.elmo": "encoding.elmo",
    "spaces.encoded_text": "encoding.encoded_text",
    "spaces.encoders": "encoding.encoders",
    "spaces.encoders:layer_numbers": "encoding.interface:layer_numbers",
    "spaces.geometry:describe": "spaces.geometry:describe_geometry",
    "spaces.lexicon": "spaces.ranking",
    "spaces.lexicon:lexicon": "lexicon.from_mapping:lexicon",
    "spaces.vector_store": "encoding.vector_store",
}
_OLD_MODULES = {f"isolingua.{old.partition(':')[0]}" for old in MOVED}


def _moved_name(old_module: str, name: str) -> Any:
    place = MOVED.get(f"{old_module.removeprefix('isolingua.')}:{name}")
    if place is None:
        raise AttributeError(f"module {old_module!r} has no attribute {name!r}")
    return resolve_name(f"isolingua.{place}")


def _forward_names(old_module: str, module: ModuleType) -> None:
    vars(module)["__getattr__"] = partial(_moved_name, old_module)


class _Alias(Loader):
    """Gives the new module itself under its old path."""

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__
        new = import_module(f"isolingua.{MOVED[old.removeprefix('isolingua.')]}")
        _forward_names(old, new)
        sys.modules[old] = new


class _Forwarding(SourceFileLoader):
    """Loads a module that is still in its place, but has lost some names."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _forward_names(module.__name__, module)


class Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        if name.removeprefix("isolingua.") in MOVED:
            return ModuleSpec(name, _Alias())
        spec = PathFinder.find_spec(name, path)
        if spec is not None and spec.origin is not None:
            spec.loader = _Forwarding(name, spec.origin)
        return spec
