"""Evaluate a conjecture on instances, in floats or precisely, without the product."""

import ast
import operator
import re
from fractions import Fraction
from functools import reduce
from itertools import pairwise

import numpy as np
from mpmath import mp
from numeric_svm import DoesNotCount, eliminate, fast_optimum, precise_optimum

TIE = 1e-25  # sides closer than this count as equal in a precise evaluation
MOST_POINTS = 300
OPERATORS = {ast.Add: operator.add, ast.Mult: operator.mul, ast.Div: operator.truediv}
FOLDS = {"sum": np.add, "max": np.maximum, "min": np.minimum}
WORDS = {"q", "l1", "margin", "trace", "sqrt", "hinge", "n", "m", "I", *FOLDS}
SPELLINGS = str.maketrans({"≤": "<=", "≥": ">=", "^": "**", "²": "**2", "₁": "1", "₂": "2"})


class Claim:
    """A conjecture's hypotheses and conclusion as syntax trees, and the names that it uses."""

    def __init__(self, text):
        text = re.sub(r"\b(\d+)K", r"\1*K", text.translate(SPELLINGS)).replace(" = ", " == ")
        given, _, shown = text.replace("[t]", "[0]").removeprefix("if ").rpartition(" then ")
        parts = [
            ast.parse(part, mode="eval").body for part in [*given.split(" and "), shown] if part
        ]
        *self.hypotheses, self.conclusion = parts
        nodes = [node for part in parts for node in ast.walk(part)]
        names = {node.id for node in nodes if isinstance(node, ast.Name)} - WORDS
        self.families = sorted({node.value.id for node in nodes if isinstance(node, ast.Subscript)})
        self.kernels = sorted({name for name in names if name[0] == "K"} - set(self.families))
        self.parameters = sorted(name for name in names if name[0] != "K")
        self.has_bias = "bias" in text


def is_kernel(node):
    if isinstance(node, ast.BinOp):
        return is_kernel(node.left) or is_kernel(node.right)
    if isinstance(node, ast.Call):
        return node.func.id == "sum" and is_kernel(node.args[0])
    return isinstance(node, ast.Subscript) or (isinstance(node, ast.Name) and node.id[0] in "KI")


class Floats:
    """A batch of instances in floats. Each stands for `copies` orthogonal copies of itself."""

    tie = 1e-12

    def __init__(self, values, labels, copies, m):
        self.values, self.labels, self.copies, self.m = values, labels, copies, m
        self.n, self.solved, self.counts = labels.shape[1], {}, True

    def number(self, value):
        return np.full((len(self.labels), 1, 1), float(value))

    def require(self, condition, reason):
        self.counts = self.counts & condition

    def optimum(self, matrices, cap, labels):
        return fast_optimum(np.nan_to_num(matrices), cap, labels)

    def rounded(self, value):
        return value

    def order_gap(self, small, large):
        size = np.trace(small + large, axis1=1, axis2=2)
        return (np.linalg.eigvalsh(np.nan_to_num(large - small))[:, 0] / size)[:, None, None]

    def value(self, node, member=None):
        """The value of an expression, with `member` for the t in K[t]."""
        match node:
            case ast.Constant(value):
                return self.number(value)
            case ast.Name("n"):
                return self.number(self.n) * self.copies
            case ast.Name("m"):
                return self.number(self.m)
            case ast.Name("I"):
                return self.number(1) * np.eye(self.n, dtype=int)
            case ast.Name(name):
                return self.values[name]
            case ast.Subscript(ast.Name(name)):
                return self.values[f"{name}[{member}]"]
            case ast.UnaryOp(ast.USub(), operand):
                return -self.value(operand, member)
            case ast.BinOp(left, ast.Pow(), right):
                return self.value(left, member) ** ast.literal_eval(right)
            case ast.BinOp(left, op, right):
                a, b = self.value(left, member), self.value(right, member)
                if isinstance(op, ast.Sub):
                    return (a - b) * (abs(a - b) > self.tie * abs(a))
                if isinstance(op, ast.Div):
                    self.require(b != 0, "a denominator is zero")
                if is_kernel(left) != is_kernel(right):
                    self.require((b if is_kernel(left) else a) >= 0, "a weight is negative")
                return OPERATORS[type(op)](a, b)
            case ast.Call(ast.Name(name), [term]) if name in FOLDS:
                return reduce(FOLDS[name], (self.value(term, t + 1) for t in range(self.m)))
            case ast.Call(ast.Name(name), terms) if name in FOLDS:
                return reduce(FOLDS[name], (self.value(term, member) for term in terms))
            case ast.Call(ast.Name("sqrt"), [term]):
                square = self.value(term, member)
                self.require(square >= 0, "a root of a negative number")
                return square**0.5
            case ast.Call(ast.Name("trace"), [term]):
                trace = np.trace(self.value(term, member), axis1=1, axis2=2)
                return trace[:, None, None] * self.copies
            case ast.Call(ast.Name(name), [term], options):
                key = (*map(ast.dump, [term, *options]), member)
                if key not in self.solved:
                    self.solved[key] = self.svm(term, {o.arg: o.value for o in options}, member)
                q, l1 = self.solved[key]
                if name == "margin":
                    self.require(q > 0, "a denominator is zero")
                    return q**-0.5
                return {"q": q, "l1": l1}[name]
        raise ValueError(f"cannot read {ast.unparse(node)}")

    def svm(self, term, options, member):
        """q and l1 of one SVM."""
        kernel = matrix = self.value(term, member)
        cap = None
        if "C" in options:
            cost = self.value(options["C"], member)
            self.require(cost > 0, "a C is not positive")
            if "loss" in options:
                cap = abs(cost)
            else:
                matrix = kernel + np.eye(self.n, dtype=int) / cost
        alpha = self.optimum(matrix, cap, self.labels if "bias" in options else None)[:, None]
        q, l1 = (alpha @ kernel * alpha).sum(2, keepdims=True), alpha.sum(2, keepdims=True)
        return self.rounded(q) * self.copies, self.rounded(l1) * self.copies

    def gap(self, chain):
        """The relative room, from −1 to 1, in a chain's worst link: negative where it fails."""
        gaps = []
        for op, sides in zip(chain.ops, pairwise([chain.left, *chain.comparators]), strict=True):
            small, large = (self.value(side) for side in sides)
            if isinstance(op, ast.Gt | ast.GtE):
                small, large = large, small
            if is_kernel(sides[0]):
                gaps.append(self.order_gap(small, large))
                continue
            size = abs(small) + abs(large)
            gap = (large - small) / np.where(size == 0, 1, size)
            gaps.append(-abs(gap) if isinstance(op, ast.Eq) else gap)
        return reduce(np.minimum, gaps)

    def scores(self, claim):
        """The conclusion's gap where the hypotheses hold, and more than 1 elsewhere."""
        scores = self.gap(claim.conclusion)
        unmet = sum(np.maximum(-self.gap(chain), 0) for chain in claim.hypotheses)
        scores = np.where(unmet > self.tie, 2 + unmet, scores)
        return np.where(self.counts & np.isfinite(scores), scores, np.inf).ravel()


class Precise(Floats):
    """One instance in mpmath numbers, where anything below `tiny` is zero."""

    tie = TIE

    def __init__(self, values, labels, copies, m, tiny):
        super().__init__(values, labels, copies, m)
        self.tiny = tiny

    def number(self, value):
        return np.full((1, 1, 1), mp.mpf(str(value)))

    def require(self, condition, reason):
        if not condition.all():
            raise DoesNotCount(reason)

    def optimum(self, matrices, cap, labels):
        cap, labels = None if cap is None else cap.item(), None if labels is None else labels[0]
        return precise_optimum(matrices[0], cap, labels, self.tiny)[None]

    def rounded(self, value):
        return value * (value > self.tiny)

    def order_gap(self, small, large):
        rows = (large - small)[0] + np.eye(self.n, dtype=object) * self.tiny**2
        return self.number(0 if eliminate(rows) else -1)


def judge(claim, example, copies=1):
    """What a counterexample shows: "violated", "tie", "holds", "unmet: why" or "not checkable"."""
    exact = np.vectorize(Fraction, otypes=[object])
    kernels = {name: exact([rows]) for name, rows in example["kernels"].items()}
    parameters = {name: exact([[[x]]]) for name, x in example.get("parameters", {}).items()}
    n = next(iter(kernels.values())).shape[1]
    m = sum(name.startswith(f"{claim.families[0]}[") for name in kernels) if claim.families else 1
    labels = np.array([[int(y) for y in example.get("labels", [1] * n)]], dtype=object)

    def bits(array):
        return max(max(abs(x.numerator), x.denominator).bit_length() for x in array.flat)

    size = 150 + 3 * max(map(bits, kernels.values())) + 3 * sum(map(bits, parameters.values()))
    if n > MOST_POINTS or n * n * size > 1e8:
        return "not checkable"
    with mp.workprec(10 * size):
        convert = np.vectorize(lambda x: mp.mpf(x.numerator) / x.denominator, otypes=[object])
        values = {name: convert(array) for name, array in (kernels | parameters).items()}
        instance = Precise(values, labels, copies, m, mp.mpf(2) ** -size)
        try:
            for name, kernel in kernels.items():
                instance.require(kernel[0] == kernel[0].T, f"{name} is not symmetric")
                instance.require(instance.order_gap(0, values[name]) == 0, f"{name} is not PSD")
            for chain in claim.hypotheses:
                instance.require(instance.gap(chain) >= -TIE, ast.unparse(chain))
            gap = instance.gap(claim.conclusion).item()
        except DoesNotCount as reason:
            return f"unmet: {reason}"
        except TimeoutError, KeyError:
            return "not checkable"
    return "violated" if gap < -TIE else "holds" if gap > TIE else "tie"
