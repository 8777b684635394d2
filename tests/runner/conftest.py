import nbformat
import pytest


@pytest.fixture(autouse=True)
def no_repository_variable(monkeypatch):
    monkeypatch.delenv("ISOLINGUA_REPOSITORY", raising=False)


@pytest.fixture
def make_notebook(tmp_path):
    """Writes a notebook from its parameters cell and its other code cells, after any prose."""

    def make_notebook(name, parameters, *sources, prose=None):
        cells = [nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]})]
        cells += [nbformat.v4.new_code_cell(source) for source in sources]
        if prose:
            cells.insert(0, nbformat.v4.new_markdown_cell(prose))
        path = tmp_path / name
        nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
        return path

    return make_notebook
