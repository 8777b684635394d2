"""What a code cell sets, read from its source."""

import ast
from contextlib import suppress
from typing import Any

INJECTED_MARK = "# Parameters\n"  # how papermill starts the cell that it adds


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _names(source: str, use: type[ast.expr_context]) -> list[str]:
    nodes = [node for statement in _statements(source) for node in ast.walk(statement)]
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)]


def stored_names(source: str) -> set[str]:
    """Every variable that a cell sets, in loops too."""
    return set(_names(source, ast.Store))


def assignments(source: str) -> dict[str, ast.expr]:
    """The right-hand side of each line of the form `name = value`."""
    found = {}
    for statement in _statements(source):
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


def offered_names(source: str) -> list[str]:
    """The parameters of a cell: what it assigns, but for what only serves its own other lines."""
    used = _names(source, ast.Load)
    return [name for name in assignments(source) if name not in used and name[0] != "_"]


def literal_assignments(source: str) -> dict[str, Any]:
    """The values of a cell's lines of the form `name = literal`."""
    literals = {}
    for name, expression in assignments(source).items():
        with suppress(ValueError, TypeError):
            literals[name] = ast.literal_eval(expression)
    return literals
