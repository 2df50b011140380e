"""Imports run one way, and the trusted code imports next to nothing."""

import ast
import sys

import pytest

from tests.helpers import ROOT

LAYERS = [
    "errors",
    "numerics",
    "logic",
    "notation",
    "tactics",
    "convex",
    "library",
    "svm",
    "evidence",
    "report",
    "recheck",
    "conjecture",
    "data",
    "authoring",
    "cli",
    "__init__",
    "__main__",
]
SOURCES = sorted((ROOT / "verify").rglob("*.py"))


def imports(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = (*base, *(node.module.split(".") if node.module else ()))
            yield from ((*module, alias.name) for alias in node.names)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(ROOT)))
def test_imports_run_one_way(path):
    layer = path.relative_to(ROOT).parts[1].removesuffix(".py")
    for module in imports(path):
        assert module[0] != "proofs"
        if module[0] == "verify" and module[1] != "__version__":
            assert LAYERS.index(module[1]) <= LAYERS.index(layer), module
        elif layer == "logic":
            assert module[0] in {*sys.stdlib_module_names, "sympy", "flint"}
