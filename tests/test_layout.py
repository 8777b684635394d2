"""Imports point one way. Those inside functions and those for type checkers count too."""

import ast
import sys
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import isolingua

PACKAGE = Path(isolingua.__file__).parent
# A part may import from the layers below its own, and not from its neighbours.
LAYERS = [
    ["cli"],
    ["runner"],
    ["chapters"],
    ["plots"],
    ["lexicon"],
    ["spaces", "alignment", "lm"],
    ["encoding"],
    ["datasets"],
    ["compute"],
    ["io"],
    ["text"],
    ["intervals"],
    ["arguments", "atomic", "checked", "extras"],
    ["guard"],
    ["errors", "methods"],
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}


def module_name(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


FILES = {module_name(path): path for path in PACKAGE.rglob("*.py")}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in FILES else node.module


IMPORTS = {name: set(imports_of(path)) for name, path in FILES.items()}
WITHIN = {
    name: {other for other in imported if other.startswith("isolingua.")}
    for name, imported in IMPORTS.items()
    if name != "isolingua"
}


def test_imports_point_down_the_layers():
    wrong = []
    for name, imported in WITHIN.items():
        part = name.split(".")[1]
        for other in imported:
            other_part = other.split(".")[1]
            if other_part != part and DEPTH[other_part] <= DEPTH[part]:
                wrong.append(f"{name} imports {other}")
            if part == "lm" and other_part == "encoding":
                wrong.append(f"{name} knows of Part I")
    assert wrong == []


def test_no_files_import_each_other():
    order = TopologicalSorter(WITHIN).static_order()  # raises at a cycle
    assert set(order) <= FILES.keys()


def test_the_mathematics_needs_only_arrays():
    allowed = {"numpy", "scipy", "sklearn", "kneed", "isolingua", *sys.stdlib_module_names}
    for name, imported in IMPORTS.items():
        if name.startswith("isolingua.methods"):
            assert {other.partition(".")[0] for other in imported} <= allowed, name


def test_no_two_classes_share_a_name():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in FILES.values()]
    classes = [node for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)]
    counts = Counter(node.name for node in classes)
    assert [name for name, count in counts.items() if count > 1] == []


def test_what_is_imported_is_declared():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    lines = list(project["dependencies"])
    for extra, requirements in project["optional-dependencies"].items():
        lines += requirements if extra != "test" else []
    declared = {canonicalize_name(Requirement(line).name) for line in lines}

    providers = packages_distributions()
    imported = {name.partition(".")[0] for names in IMPORTS.values() for name in names}
    undeclared = []
    standard = {*sys.stdlib_module_names, "compression"}  # which comes with Python 3.14
    for name in sorted(imported - standard - {"isolingua"}):
        if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name]))):
            undeclared.append(name)
    assert undeclared == []
