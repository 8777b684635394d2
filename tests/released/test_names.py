"""`names.txt` lists every module of the first release, with its functions and classes."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

from isolingua.runner import notebooks

RELEASED = Path(__file__).with_name("names.txt").read_text(encoding="utf-8").splitlines()


def test_every_released_name_is_found_at_its_old_path():
    missing = []
    for line in RELEASED:
        path, names = line.split(":")
        module = import_module(f"isolingua.{path}")
        missing += [f"{path}:{name}" for name in names.split() if not hasattr(module, name)]
    assert missing == []


def test_an_old_path_is_the_new_module_itself():
    import isolingua.io.cache
    from isolingua.compute import cache
    from isolingua.io import datasets

    assert isolingua.io.cache is cache
    assert datasets.__spec__.name == "isolingua.datasets.corpora"
    with pytest.raises(ImportError):
        from isolingua.spaces.lexicon import absent  # noqa: F401


@pytest.mark.parametrize("path", notebooks.chapters(), ids=lambda path: path.stem)
def test_the_imports_of_a_chapter_work(path):
    cells = notebooks.read_notebook(path)["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    imports = [node for node in ast.parse(code).body if isinstance(node, ast.ImportFrom)]
    namespace = {}
    exec(ast.unparse(imports), namespace)
    assert "Chapter" in namespace
