import nbformat
import pytest


@pytest.fixture
def make_notebook(tmp_path):
    """Writes a notebook from its parameters cell and its other code cells."""

    def make_notebook(name, parameters, *sources):
        cells = [nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]})]
        cells += [nbformat.v4.new_code_cell(source) for source in sources]
        path = tmp_path / name
        nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
        return path

    return make_notebook
