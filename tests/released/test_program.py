"""`facts.json` is what `program.py` writes under version 0.1."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def read_facts(folder):
    text = (folder / "facts.json").read_text(encoding="utf-8")
    return json.loads(text, parse_float=lambda number: round(float(number), 6))


@pytest.mark.slow
def test_a_program_of_the_first_release_finds_the_same(tiny_profile, tmp_path):
    command = [sys.executable, HERE / "program.py", tiny_profile, tmp_path]
    subprocess.run(command, check=True, env=os.environ | {"MPLBACKEND": "agg"})
    assert read_facts(tmp_path) == read_facts(HERE)
