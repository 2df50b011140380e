"""The SVM duals, on a labelled kernel matrix K."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..convex.duality import Program
from ..convex.program import Solution, assignment, scaled
from ..logic.terms import FALSE, And, Apply, Implies, Term, Variable
from ..notation.abbreviations import Eq, for_all, norm1, psd, squared_norm, total
from ..notation.arrays import Array, Definition, array, each, integer, real, summation, tabulate
from ..notation.rational import Rational
from ..notation.shorthands import shorthand
from ..tactics.facts import Fact, Hypothesis
from ..tactics.lemma import lemma
from ..tactics.steps import derive, fix, have, suppose
from .reals import from_squares
from .sums import norm_of_nonnegative, term_below_sum

HALF = Rational(1, 2)
n, d, m, i, j, t = map(integer, "ndmijt")  # points, features, kernels, and indices
a, b = map(integer, "ab")
C, V, Q, c, s = map(real, "CVQcs")
K, alpha, beta, xi = array("K", n, n), array("alpha", n), array("beta", n), array("xi", n)
phi, y = array("phi", n, d), array("y", n)

labels = Hypothesis(each(i, n, Eq(y[i] ** 2, 1)), "each label is ±1")
gram = Definition(
    "K({1}, {2})", [phi, y], tabulate({i: n, j: n}, y[i] * y[j] * (phi[i].T @ phi[j]))
)


@dataclass(frozen=True)
class PSDMatrix(Array):
    """A labelled kernel matrix, or a family of them. As a hypothesis, it is PSD."""

    @property
    def is_psd(self) -> Hypothesis:
        """That it is PSD; or, of a family, that each member is."""
        formula = psd(self) if len(self.shape) == 2 else each(t, self.shape[0], psd(self[t]))
        return Hypothesis(formula, "a kernel matrix is PSD")

    @property
    def hypotheses(self) -> list[Hypothesis]:
        return [*(Hypothesis(size >= 1) for size in dict.fromkeys(self.shape[::-1])), self.is_psd]

    def nonnegative_at(self, v: Array) -> Fact:
        """vᵀKv ≥ 0."""
        return self.is_psd[for_all([beta], beta.T @ self @ beta >= 0)](v)


def kernel(name: str, count: Term | None = None) -> PSDMatrix:
    """An n × n kernel matrix with this name, or `count` of them.

    >>> kernel("K").hypotheses
    [n ≥ 1, K ⪰ 0]
    """
    matrix = array(name, n, n) if count is None else array(name, count, n, n)
    return PSDMatrix(matrix.family, matrix.shape)


def dual_objective(K: Array, alpha: Array) -> Term:
    """Σα − ½αᵀKα."""
    return total(alpha) - HALF * (alpha.T @ K @ alpha)


# At an optimum the objective is q/2, so this says "q ≤ V" without saying that an optimum exists.
bounded_by = Definition(
    "2·Objective({1}) ≤ {2}",
    [K, V],
    for_all([beta], Implies(beta >= 0, dual_objective(K, beta) <= HALF * V)),
)


def _name_of_q(weights: Variable) -> str:
    """q₁ for α₁, and q_β for β."""
    stem, _, subscript = weights.name.rstrip("'").partition("_")
    subscript = stem * (stem != "α") + subscript
    return f"q_{subscript}" if subscript else "q"


class SVM(Solution):
    """An optimum of a dual. `q` is αᵀKα and `l1` is ‖α‖₁."""

    def __init__(self, program: Any, arguments: Sequence[Any]) -> None:
        super().__init__(program, arguments)
        self.K, self.alpha, self.xi = arguments[0], self.point[0], self.point[-1]
        self.C: Any = arguments[1] if program.penalty is not None else None
        self.cap: Any = arguments[1] if program.hinge else None  # the C of a hinge loss
        self.y: Any = arguments[len(program.parameters) - 1] if program.bias else None
        self.q, self.l1 = self.alpha.T @ self.K @ self.alpha, norm1(self.alpha)
        if isinstance(variable := self.alpha.family, Variable):
            self.hypotheses[0].shorthands = [shorthand(_name_of_q(variable), self.q)]

    def for_each(self, index: Variable, size: Term) -> Hypothesis:
        every, entry = super().for_each(index, size), self.alpha[i]
        if isinstance(entry, Apply) and entry.args[1:] == (index, i):
            every.shorthands = [shorthand(_name_of_q(entry.first), tabulate({index: size}, self.q))]
        return every

    @property
    def l1_is_total(self) -> Fact:
        return norm_of_nonnegative(self.alpha, self.alpha.shape[0], self.feasible)


class DualSVM(Program):
    """Maximise Σα − ½αᵀKα over α ≥ 0; with a `penalty`, less ½·penalty·‖ξ‖², where α ≤ Cξ.

    With a `hinge` loss, α ≤ C. With a `bias`, yᵀα = 0. The parameters are K, then C, then y.
    """

    def __init__(
        self, name: str, penalty: Term | int | None = None, hinge: bool = False, bias: bool = False
    ) -> None:
        self.penalty, self.hinge, self.bias = penalty, hinge, bias
        objective, variables, constraints = dual_objective(K, alpha), [alpha], [alpha >= 0]
        if penalty is not None:
            objective -= (HALF if penalty == 1 else penalty / 2) * squared_norm(xi)
            variables, constraints = [alpha, xi], [*constraints, alpha <= C * xi]
        is_soft = hinge or penalty is not None
        parameters = [K, *[C] * is_soft, *[y] * bias]
        super().__init__(
            name,
            parameters=parameters,
            variables=variables,
            maximise=objective,
            subject_to=[*constraints, *[alpha <= C] * hinge, *[Eq(y.T @ alpha, 0)] * bias],
            given=[kernel("K"), *[C > 0] * is_soft],
            notation=assignment(name, len(parameters), len(variables)),
            remark="an assumption, since only separable data have an optimum" * (not is_soft),
        )

    def solution(self, *arguments: Any) -> SVM:
        return SVM(self, arguments)


hard_margin = DualSVM("DualSVM")
with_slack = DualSVM("SlackSVM", penalty=C)
# By the loss, and by whether there is a bias.
DUAL_SVMS = {
    ("hard", False): hard_margin,
    ("squared", False): with_slack,
    ("hinge", False): DualSVM("HingeSVM", hinge=True),
    ("hard", True): DualSVM("DualSVMWithBias", bias=True),
    ("squared", True): DualSVM("SlackSVMWithBias", penalty=C, bias=True),
    ("hinge", True): DualSVM("HingeSVMWithBias", hinge=True, bias=True),
}


_Ks = kernel("K", m)


@lemma(_Ks, a, b, given=[_Ks.is_psd, 1 <= a, b <= m], shows=psd(summation(t, (a, b), _Ks[t])))
def run_is_psd() -> None:
    """A sum of PSD matrices is PSD."""
    every, run = _Ks.is_psd, summation(t, (a, b), _Ks[t])
    with fix(i, n), fix(j, n):
        with fix(t, (a, b)) as symmetric:
            derive(Eq(_Ks[t, i, j], _Ks[t, j, i]), by=every(t))
        derive(Eq(run[i, j], run[j, i]), by=symmetric)
    with suppose(for_any=[beta]):
        with fix(t, (a, b)) as nonnegative:
            derive(beta.T @ _Ks[t] @ beta >= 0, by=every(t))
        derive(beta.T @ run @ beta >= 0, by=nonnegative)


_small_steps = Hypothesis(for_all([c], Implies(And(c > 0, c <= 1), c * s <= c**2 * Q)))
_multiples = Hypothesis(for_all([c], Implies(c >= 0, c * s - c**2 * Q / 2 <= s - Q / 2)))


@lemma(s, Q, given=[Q >= 0, _small_steps], shows=s <= 0)
def no_ascent() -> None:
    """A small step gains nothing."""
    with suppose(s > 0) as case:
        whole = s + Q + 1
        step, cancels = s / whole, derive(Eq(whole / whole, 1))
        share = derive(1 / whole > 0)
        positive = derive(step > 0, by=case.given * share)
        derive(step <= 1, by=share * derive(Q + 1 > 0))
        gain = derive(step**2 * (s + 1) > 0, by=positive * positive * derive(s + 1 > 0))
        derive(FALSE, by=[_small_steps(step), gain, cancels * (s * step)])


@lemma(s, Q, given=[Q >= 0, _multiples], shows=Eq(s, Q))
def peak_at_one() -> None:
    """A parabola that peaks at c = 1 is flat there."""
    for side in (1, -1):
        with suppose(c > 0, c <= 1, for_any=[c]):
            derive(c * side * (s - Q) <= c**2 * Q / 2, by=_multiples(1 + side * c))
        derive((s - Q) * side <= 0, by=no_ascent((s - Q) * side, Q / 2))


def by_scaling(solution: Solution, linear: Term, quadratic: Term) -> Fact:
    """linear = quadratic, at a maximum of linear − ½·quadratic over a cone."""
    with suppose(c >= 0, for_any=[c]):
        competitor = solution.beats(*(scaled(variable, c) for variable in solution.point))
        have(
            c * linear - HALF * c**2 * quadratic <= linear - HALF * quadratic,
            by=competitor,
            why="c times the optimum is feasible",
        )
    return have(Eq(linear, quadratic), by=peak_at_one(linear, quadratic))


def least_slack(svm: SVM) -> Fact:
    """ξ = α/C at an optimum with slack."""
    alpha, xi, least = svm.alpha, svm.xi, svm.alpha / svm.C
    derive(Eq(svm.C * least, alpha))
    excess = tabulate({i: n}, xi[i] ** 2 - least[i] ** 2)
    with fix(i, n):
        above = have(least[i] <= xi[i], why="feasibility")
        derive(excess[i] >= 0, by=above * derive(least[i] + xi[i] >= 0))
    competitor = svm.beats(alpha, least)
    have(
        squared_norm(xi) <= squared_norm(least),
        by=[competitor, competitor * (1 / svm.C)],
        why="ξ could be lowered to α/C",
    )
    within = term_below_sum(excess, n)
    with fix(i, n) as entries:
        have(xi[i] ** 2 <= least[i] ** 2, by=within(i))
        have(Eq(xi[i], least[i]), by=[from_squares(xi[i], least[i]), derive(least[i] <= xi[i])])
    return entries


@lemma(phi, y, shows=psd(gram(phi, y)))
def gram_is_psd() -> None:
    """A kernel matrix is PSD.

    Its form is the squared norm of a combination of the features.
    """
    with suppose(for_any=[beta]):
        weights = summation(i, n, beta[i] * y[i] * phi[i])
        derive(beta.T @ gram(phi, y) @ beta >= 0, by=derive(squared_norm(weights) >= 0))
