"""Read the assignments of a code cell from its source, without running it."""

import ast
from contextlib import suppress
from typing import Any

INJECTED_MARK = "# Parameters\n"  # how papermill starts the cell that it adds


def _parse(source: str) -> list[ast.stmt]:
    """Return a cell's statements, or none if it is not plain Python."""
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _variable_names(source: str, use: type[ast.expr_context]) -> list[str]:
    """Return the variables that a cell reads (`ast.Load`) or sets (`ast.Store`)."""
    nodes = [node for statement in _parse(source) for node in ast.walk(statement)]
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)]


def stored_names(source: str) -> set[str]:
    """Return every variable that a cell sets, in loops too."""
    return set(_variable_names(source, ast.Store))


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


def parameter_names(source: str) -> list[str]:
    """Return the names that a cell assigns, less private ones and those it reads itself."""
    used = _variable_names(source, ast.Load)
    return [name for name in assignments(source) if name not in used and name[0] != "_"]


def literal_assignments(source: str) -> dict[str, Any]:
    """Return the value of each top-level `name = literal`, by name."""
    literals = {}
    for name, expression in assignments(source).items():
        with suppress(ValueError, TypeError):
            literals[name] = ast.literal_eval(expression)
    return literals
