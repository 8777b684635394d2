"""Read the assignments of a code cell from its source, without running it."""

import ast
from contextlib import suppress
from typing import Any


def _parse(source: str) -> list[ast.stmt]:
    """Return a cell's statements, or none if it is not plain Python."""
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def assignments(source: str) -> dict[str, ast.expr]:
    """Return the right-hand side of each top-level `name = value`, by name."""
    found = {}
    for statement in _parse(source):
        if isinstance(statement, ast.Assign):
            targets = statement.targets
        elif isinstance(statement, ast.AnnAssign):
            targets = [statement.target]
        else:
            continue
        for target in targets:
            if isinstance(target, ast.Name) and statement.value is not None:
                found[target.id] = statement.value
    return found


def literal_assignments(source: str) -> dict[str, Any]:
    """Return the value of each top-level `name = literal`, by name."""
    literals = {}
    for name, expression in assignments(source).items():
        with suppress(ValueError, TypeError):
            literals[name] = ast.literal_eval(expression)
    return literals
