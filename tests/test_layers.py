"""The architecture: imports run one way, names mean one thing, and the toolkit knows no paper."""

import ast
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter

import pytest

from tests.helpers import ROOT

LAYERS = """__init__ errors time_limit worker numerics logic notation results tactics convex library
search svm crosschecks claims report recheck rocq conjecture data authoring cli __main__""".split()  # noqa: SIM905
SOURCES = sorted((ROOT / "verify").rglob("*.py"))
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in SOURCES
}


def imports(module):
    """What a module imports at run time, inside its functions too."""
    typing_only = {
        inner
        for node in ast.walk(TREES[module])
        if isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"
        for inner in ast.walk(node)
    }
    for node in set(ast.walk(TREES[module])) - typing_only:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = module.split(".")[: -node.level] if node.level else []
            source = ".".join([*base, *filter(None, [node.module])])
            for alias in node.names:
                options = (
                    f"{source}.{alias.name}",
                    f"{source}.{alias.name}.__init__",
                    f"{source}.__init__",
                )
                yield next((each for each in options if each in TREES), source)


@pytest.mark.parametrize("module", TREES)
def test_imports_run_one_way(module):
    layer = module.split(".")[1]
    for package, *inner in (name.split(".") for name in imports(module)):
        assert package != "proofs"
        if package == "verify":
            assert LAYERS.index(inner[0]) <= LAYERS.index(layer), inner
        if layer == "logic":
            assert inner[:1] == ["logic"] or package in {*sys.stdlib_module_names, "flint"}


def test_there_is_no_circle_of_imports():
    order = list(
        TopologicalSorter({module: set(imports(module)) for module in TREES}).static_order()
    )
    assert set(order) >= set(TREES)


def test_no_two_modules_and_no_two_classes_share_a_name():
    modules = Counter(path.stem for path in SOURCES if path.stem != "__init__")
    classes = Counter(
        x.name for tree in TREES.values() for x in tree.body if isinstance(x, ast.ClassDef)
    )
    assert [name for name, count in (modules + classes).items() if count > 1] == []


@pytest.mark.parametrize("module", TREES)
def test_every_public_function_and_class_has_a_docstring(module):
    defined = [x for x in TREES[module].body if isinstance(x, ast.FunctionDef | ast.ClassDef)]
    is_proof = "lemma", "rule"  # these are stated by their decorators, or by one line of code
    public = [
        x
        for x in defined
        if x.name[0] != "_"
        and not any(ast.unparse(d).startswith(is_proof) for d in x.decorator_list)
    ]
    one_line = [x for x in public if x.lineno == x.end_lineno]
    assert [x.name for x in public if not ast.get_docstring(x) and x not in one_line] == []


def test_the_toolkit_names_no_result_of_the_paper():
    own = r"Theorem [1-6]|Lemma [2-3]|Definition [1-4]|Appendix|Section [3-7]|Figure 1|theorem-|Kernel Sum"
    for path in [*SOURCES, *(ROOT / "verify").rglob("*.j2")]:
        assert not re.search(own, path.read_text(encoding="utf-8")), path


def test_the_checker_loads_nothing_else_of_ours_and_nothing_changes_its_classes():
    code = """
import sys, verify.logic.certificate
from verify.logic.terms import Term
assert all(x == "verify" or x.startswith("verify.logic") for x in sys.modules if x.startswith("verify"))
before = dict(vars(Term))
import verify.authoring, verify.cli.checking, verify.conjecture.answers, proofs.contents
assert dict(vars(Term)) == before
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
