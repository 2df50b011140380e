"""Mutation testing of the trusted code, on Linux or macOS.

    python benchmarks/mutants.py [--share 1/2] [FILE…]

Each mutant makes one small change to verify/logic and must fail tests/logic, or be listed with its
reason in harmless_mutants.txt. The usual tools pass over decorated functions and code at a module's
top level, which is where the rules and the axioms are.
"""

import argparse
import ast
import copy
import os
import resource
import sys
from collections import Counter
from importlib.machinery import SourceFileLoader
from pathlib import Path

import flint  # noqa: F401  (loaded once, before each fork)
import hypothesis.strategies  # noqa: F401
import pytest

ROOT = Path(__file__).resolve().parents[1]
TESTS = ["terms", "rules", "evaluator", "certificates", "axioms", "normal_form"]
OPERATORS = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Add], ast.Div: [ast.Mult], ast.Pow: [ast.Mult],
    ast.BitOr: [ast.BitAnd], ast.And: [ast.Or], ast.Or: [ast.And], ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE], ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is], ast.In: [ast.NotIn], ast.NotIn: [ast.In],
}  # fmt: skip
NAMES = {"all": "any", "any": "all", "min": "max", "max": "min", "Le": "Lt", "Lt": "Le", "Eq": "Le",
         "INTEGER": "REAL", "REAL": "INTEGER", "first": "second", "second": "first", "low": "high",
         "high": "low", "left": "right", "right": "left"}  # fmt: skip


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def variants(node):
    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(node.op), []))
            if isinstance(node, ast.BoolOp):
                yield from node.values
        case ast.Compare(ops=[first, *rest]):
            yield from (changed(node, ops=[other(), *rest]) for other in OPERATORS[type(first)])
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(bool() as truth):
            yield ast.Constant(not truth)
        case ast.Constant(int() as number) if (
            number < 100
        ):  # the larger ones are limits and cache sizes
            yield from (ast.Constant(number + step) for step in (1, -1))
        case ast.Name(name, ast.Load()) if name in NAMES:
            yield changed(node, id=NAMES[name])
        case ast.Attribute(_, name) if name in NAMES:
            yield changed(node, attr=NAMES[name])
        case ast.If() | ast.IfExp():
            yield from (changed(node, test=ast.Constant(truth)) for truth in (True, False))
        case ast.Expr(ast.Call()) | ast.Raise():
            yield ast.Pass()


def mutants(path):
    """Each mutant's description, and its code."""
    tree = ast.parse(path.read_text(encoding="utf-8"))

    def visit(parent, where):
        where = getattr(parent, "name", None) or where
        for field, content in ast.iter_fields(parent):
            children = content if isinstance(content, list) else [content]
            for place, child in enumerate(
                children if field not in ("annotation", "returns", "decorator_list") else []
            ):
                if isinstance(child, ast.AST) and not isinstance(child, ast.JoinedStr):
                    for variant in variants(child):
                        setattr(
                            parent,
                            field,
                            [*content[:place], variant, *content[place + 1 :]]
                            if isinstance(content, list)
                            else variant,
                        )
                        old, new = (ast.unparse(each).splitlines()[0] for each in (child, variant))
                        around = ast.unparse(parent).splitlines()[0] if len(old) < 12 else ""
                        yield (
                            f"{path.name} {where}: {old} -> {new}{f' in {around}' * bool(around)}",
                            ast.unparse(tree),
                        )
                        setattr(parent, field, content)
                    yield from visit(child, where)

    return visit(tree, "top")


def survives(path, source):
    if (child := os.fork()) == 0:
        original = SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda self, name: (
            compile(source, path, "exec") if self.path == str(path) else original(self, name)
        )
        resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(1, 2)
        files = [str(ROOT / f"tests/logic/test_{name}.py") for name in TESTS]
        os._exit(
            pytest.main(["-x", "-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", *files])
        )
    return os.waitpid(child, 0)[1] == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="names in verify/logic (default: all)")
    parser.add_argument("--share", default="1/1", help="k/n runs every n-th mutant, from the k-th")
    options = parser.parse_args()
    first, step = map(int, options.share.split("/"))
    sys.path.insert(0, str(ROOT))
    harmless = (ROOT / "benchmarks/harmless_mutants.txt").read_text(encoding="utf-8").splitlines()
    paths = [
        path
        for path in sorted((ROOT / "verify/logic").glob("*.py"))
        if path.name in (options.files or [path.name])
    ]
    if not paths:
        parser.error("name files of verify/logic without their folder, such as terms.py")
    if not survives(paths[0], paths[0].read_text(encoding="utf-8")):
        sys.exit("the tests fail with no mutation")
    tally = Counter()
    for path in paths:
        for description, source in list(mutants(path))[first - 1 :: step]:
            outcome = (
                "killed"
                if not survives(path, source)
                else "harmless"
                if description in harmless
                else "survived"
            )
            tally[outcome] += 1
            if outcome == "survived":
                print(description, flush=True)
    print(dict(tally))
    sys.exit(bool(tally["survived"]))


if __name__ == "__main__":
    main()
