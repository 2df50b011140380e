"""z3 confirms the committed certificates. It reads their JSON with code that the product does not share."""

import json
import math
from fractions import Fraction
from functools import cache, reduce
from itertools import count
from operator import mul
from random import Random

import mpmath
import pytest
import z3

from tests.helpers import ROOT
from verify.claims.writer import Writer
from verify.logic.certificate import read_terms
from verify.logic.rules import RULES

CERTIFICATES = sorted((ROOT / "reports/certificates").glob("*.json"))
_names = count()


class TooGeneral(Exception):
    """A range whose ends are not numbers, or a formula that is not arithmetic."""


def exact(x):
    return z3.RealVal(str(x)) if isinstance(x, Fraction) else x


class Reading:
    """A certificate's terms, as fractions where they are known and as z3 terms where they are not."""

    def __init__(self, nodes, numerically):
        self.nodes, self.numerically = nodes, numerically

    def __call__(self, position, env):
        kind, *rest = self.nodes[position]
        if kind == "Number":
            return Fraction(rest[0])
        if kind == "Variable":
            return env[position]
        if kind == "Word":
            return self(rest[1], {})
        if kind == "Lambda":
            return lambda *values: self(rest[-1], env | dict(zip(rest[:-1], values, strict=True)))
        if kind == "Forall":
            return self.for_all(position, env)
        return getattr(self, kind.lower() + "_")(*(self(k, env) for k in rest))

    def unknown(self, variable):
        sort, name = self.nodes[variable][2], f"u{next(_names)}"
        if sort == "real":
            return z3.Real(name)
        if isinstance(sort, str) or sort[1] != "real":
            raise TooGeneral
        return lambda *at: self.opaque(name, *at)

    def opaque(self, name, *at):
        arguments = [z3.simplify(exact(x), som=True, sort_sums=True) for x in at]
        if all(map(z3.is_rational_value, arguments)):
            return z3.Real(f"{name}{arguments}")
        return z3.Function(name, *[z3.RealSort()] * (len(at) + 1))(*arguments)

    def for_all(self, position, env):
        while self.nodes[position][0] == "Forall":
            variable, position = self.nodes[self.nodes[position][1]][1:]
            env = env | {variable: self.unknown(variable)}
        return z3.BoolVal(is_valid(self(position, env)))

    def function(self, name, x):
        if not (self.numerically and isinstance(x, Fraction)):
            return self.opaque(name, x)
        with mpmath.workdps(70):
            return Fraction(
                mpmath.nstr(getattr(mpmath, name)(mpmath.mpf(x.numerator) / x.denominator), 60)
            )

    def span(self, family, low, high):
        if not isinstance(low, Fraction) or not isinstance(high, Fraction):
            raise TooGeneral
        return [family(Fraction(k)) for k in range(int(low), int(high) + 1)]

    def add_(self, *parts):
        known = all(isinstance(part, Fraction) for part in parts)
        return sum(parts, Fraction(0)) if known else z3.Sum(*map(exact, parts))

    def mul_(self, *parts):
        known = all(isinstance(part, Fraction) for part in parts)
        return math.prod(parts, start=Fraction(1)) if known else reduce(mul, map(exact, parts))

    def power_(self, base, k):
        return (
            self.mul_(*[base] * int(k))
            if isinstance(k, Fraction) and k >= 0
            else self.opaque("power", base, k)
        )

    def max_(self, a, b):
        known = isinstance(a, Fraction) and isinstance(b, Fraction)
        return max(a, b) if known else self.opaque("max", a, b)

    # fmt: off
    def apply_(self, family, *at): return family(*at)
    def inverse_(self, x): return 1 / x if isinstance(x, Fraction) and x else self.opaque("inverse", x)
    def sqrt_(self, x): return self.function("sqrt", x)
    def exp_(self, x): return self.function("exp", x)
    def log_(self, x): return self.function("log", x)
    def ceiling_(self, x): return Fraction(math.ceil(x)) if type(x) is Fraction else self.opaque("up", x)
    def sum_(self, *ranged): return self.add_(*self.span(*ranged))
    def largest_(self, *ranged): return reduce(self.max_, self.span(*ranged) or [Fraction(0)])
    def each_(self, *ranged): return z3.And(self.span(*ranged))
    def and_(self, *parts): return z3.And(parts)
    def implies_(self, a, b): return z3.Implies(a, b)
    def le_(self, a, b): return self.compared(a, b) >= 0
    def lt_(self, a, b): return self.compared(a, b) > 0
    def eq_(self, a, b): return self.compared(a, b) == 0
    def compared(self, a, b): return exact(b) - exact(a)
    # fmt: on


def is_valid(formula):
    solver = z3.Solver()
    solver.set(timeout=20_000)
    solver.add(z3.Not(z3.simplify(formula, som=True, som_blowup=10**6, sort_sums=True)))
    answer = solver.check()
    assert answer != z3.unknown
    return answer == z3.unsat


def counterexamples():
    for path in CERTIFICATES:
        certificate = json.loads(path.read_bytes())
        for position, part in enumerate(certificate["parts"]):
            if "counterexample" in part:
                yield pytest.param(certificate["terms"], part, id=f"{path.stem}-{position}")


@pytest.mark.parametrize("nodes, part", list(counterexamples()))
def test_z3_confirms_a_counterexample(nodes, part):
    env = {}
    for variable, entries in part["counterexample"]["values"]:
        table = {tuple(entry[:-1]): Fraction(entry[-1]) for entry in entries}
        scalar = isinstance(nodes[variable][2], str)
        env[variable] = table[()] if scalar else lambda *at, table=table: table[at]
    position, read = part["statement"], Reading(nodes, numerically=True)
    while nodes[position][0] == "Forall":
        position = nodes[nodes[position][1]][-1]
    while nodes[position][0] == "Implies":
        assert is_valid(read(nodes[position][1], env))
        position = nodes[position][2]
    assert is_valid(z3.Not(read(position, env)))


@cache
def arithmetic_steps(path):
    """Each use of `combine`, as a goal and weighted facts. Only their formulas come from the product."""
    certificate = json.loads(path.read_bytes())
    terms, theorems = read_terms(certificate["terms"]), []
    for name, *inputs in certificate["steps"]:
        theorems.append(RULES[name](*(terms[k] if k >= 0 else theorems[-k - 1] for k in inputs)))
    return [theorem.inputs for theorem in theorems if theorem.rule == "combine"]


class Gaps(Reading):
    """A relation is read as its kind and its right side less its left."""

    # fmt: off
    def le_(self, a, b): return "≤", self.compared(a, b)
    def lt_(self, a, b): return "<", self.compared(a, b)
    def eq_(self, a, b): return "=", self.compared(a, b)
    # fmt: on


def confirmed(goal, *weighted, random):
    """With small numbers for the integers, z3 confirms the identity, and then what follows from it."""
    writer = Writer("step")
    formulas = [goal, *(getattr(each, "formula", each) for each in weighted)]
    positions = list(map(writer.terms.position, formulas))
    read, env = Gaps(writer.certificate["terms"], numerically=False), {}
    for variable in sorted(
        frozenset().union(*(each.free for each in formulas)), key=writer.terms.position
    ):
        at = writer.terms.position(variable)
        env[at] = (
            Fraction(random.choice([1, 2, 2])) if variable.sort == "integer" else read.unknown(at)
        )
    (kind, gap), *rest = (read(position, env) for position in positions)
    weights, facts = list(map(exact, rest[::2])), rest[1::2]
    difference = gap - z3.Sum([w * g for w, (_, g) in zip(weights, facts, strict=True)])
    leftover = z3.Model().eval(difference, model_completion=True)
    if not is_valid(difference == leftover):
        return False
    stand_ins = [z3.FreshReal() for _ in facts]
    related = {"≤": lambda g: g >= 0, "<": lambda g: g > 0, "=": lambda g: g == 0}
    total = leftover + z3.Sum(
        [w * g for w, g, (sign, _) in zip(weights, stand_ins, facts, strict=True) if sign != "="]
    )
    known = [related[sign](g) for g, (sign, _) in zip(stand_ins, facts, strict=True)]
    return is_valid(z3.Implies(z3.And(known), related[kind](total)))


@pytest.mark.parametrize("path", CERTIFICATES, ids=lambda path: path.stem)
def test_z3_confirms_every_arithmetic_step(path, record_property):
    steps, random = arithmetic_steps(path), Random(0)
    record_property("steps", len(steps))
    assert all(confirmed(*step, random=random) for step in steps)


def test_z3_does_not_confirm_a_wrong_step():
    goal, *weighted = next(step for step in arithmetic_steps(ROOT / "reports/certificates/theorem-2.json")
                           if len(step) > 4 and type(step[0]).__name__ == "Le")  # fmt: skip
    assert confirmed(goal, *weighted, random=Random(0))
    assert not confirmed(goal.first + 1000 <= goal.second, *weighted, random=Random(0))
