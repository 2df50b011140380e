"""Theorem 2 along a balanced tree, by induction on its depth. This stands in for Claim 1."""

from verify.authoring import *
from verify.library.reals import next_power, two_to_doubles, two_to_is_power
from verify.library.sums import split
from verify.library.svm import HALF, bounded_by, dual_objective, m, n, run_is_psd, t

from . import appendix_b
from .kernel_sums import MANY_KERNELS, Ks, base, bases, combined, qs, sum_of_q
from .lemma_1 import lemma_1
from .theorem_2 import on_objectives

claim = Claim(
    "theorem-3-tree",
    "The tree argument: Theorem 2 along a balanced tree",
    place="Section 3 and Appendix B",
    reading="D is ⌊log₂ m⌋. A run of kernels is halved, and each half is halved in turn. The induction "
    "bounds the dual's objective, so it needs no optimum at the inner nodes.",
    letters={"D": "the least depth of a leaf"},
)
claim.exhibits += appendix_b.claim.exhibits
D, k, a, b = map(integer, "Dkab")
beta = array("beta", n)
THIRD = Rational(1, 3)


def run_bound(low: Term | int, high: Term, depth: Term | int) -> Term:
    """The bound for the sum of kernels low to high."""
    run = (low, high)
    return bounded_by(summation(t, run, Ks[t]), THIRD**depth * summation(t, run, base.q))


def long_run(depth: Term | int) -> Term:
    return And(1 <= a, b <= m, two_to(depth) <= b - a + 1)


@lemma(
    a,
    b,
    given=[Ks, bases, 1 <= a, a <= b, b <= m],
    shows=bounded_by(summation(t, (a, b), Ks[t]), summation(t, (a, b), base.q)),
)
def any_run() -> None:
    """A run does at least as well as its first kernel."""
    kernels, leader = Ks.is_psd, base.at(t, a, bases)
    with suppose(beta >= 0, for_any=[beta]):
        forms = tabulate({t: m}, beta.T @ Ks[t] @ beta)
        for terms in (forms, qs):
            with fix(t, (a + 1, b)):
                derive(terms[t] >= 0, by=kernels(t))
            derive(terms[a] <= summation(t, (a, b), terms[t]), by=split(terms, a, a, b))
        at_leader = [leader.beats(beta), leader.l1_is_total, lemma_1(leader.optimal, kernels(a))]
        bound = HALF * summation(t, (a, b), base.q)
        derive(dual_objective(summation(t, (a, b), Ks[t]), beta) <= bound, by=at_leader)


@claim.proves(
    given=[MANY_KERNELS, And(D >= 0, two_to(D) <= m, m < 2 * two_to(D))],
    shows=combined.q <= THIRD**D * sum_of_q,
)
def tree_bound() -> None:
    """By induction on k, any run of at least 2ᵏ kernels gains a factor of 3⁻ᵏ. Such a run
    splits into two halves that are long enough, and Theorem 2 joins their bounds.
    """
    with suppose(long_run(0), for_any=[a, b]) as leaves:
        derive(a <= b, by=two_to_is_power(0))
        have(run_bound(a, b, 0), by=any_run(a, b))

    with induction(
        k, for_all([a, b], Implies(long_run(k), run_bound(a, b, k))), base=leaves
    ) as tree:
        with suppose(long_run(k + 1), for_any=[a, b]):
            middle = Ceiling((a + b - 1) / 2)
            know(two_to_doubles(k))
            derive(two_to(k) - 1 < b - middle)
            have(And(two_to(k) <= middle - a + 1, two_to(k) <= b - middle), why="halving the run")
            halves = [(a, middle), (middle + 1, b)]
            bounds = [
                have(run_bound(*half, k), by=tree.given(*half), why="by induction")
                for half in halves
            ]
            joined = on_objectives(*bounds, *(run_is_psd(Ks, *half) for half in halves))
            with suppose(beta >= 0, for_any=[beta]):
                forms = tabulate({t: m}, beta.T @ Ks[t] @ beta)
                steps = [split(forms, a, middle, b), split(qs, a, middle, b), next_power(THIRD, k)]
                bound = HALF * THIRD ** (k + 1) * summation(t, (a, b), base.q)
                have(
                    dual_objective(summation(t, (a, b), Ks[t]), beta) <= bound,
                    by=[joined(beta), *steps],
                )
    root = have(run_bound(1, m, D), by=tree(D)(1, m), why="at the root")
    at_optimum = [combined.l1_is_total, lemma_1(combined.optimal, run_is_psd(Ks, 1, m))]
    have(combined.q <= THIRD**D * sum_of_q, by=[root(combined.alpha), *at_optimum])
