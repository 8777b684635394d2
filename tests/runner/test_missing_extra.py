"""Without the extra `book`, what needs it gives one line with the command to run."""

import subprocess
import sys

import pytest

HIDE = """
import sys
sys.modules.update(dict.fromkeys(["torch", "matplotlib", "IPython", "papermill", "nbformat"]))
from isolingua import InputError, sweep
"""


@pytest.mark.parametrize(
    "use", ["sweep('quick')", "import isolingua.chapters", "from isolingua import plots"]
)
def test_the_error_names_the_extra(use, tmp_path):
    program = f"{HIDE}try:\n    {use}\nexcept InputError as error:\n    print(error)"
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    (line,) = done.stdout.splitlines()
    assert line.endswith('pip install "isolingua[book]"')
