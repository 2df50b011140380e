"""The kernels and solutions that several results share."""

from verify.authoring import *
from verify.library.svm import HALF, SVM, C, DualSVM, Eq, hard_margin, kernel, m, n, t

# Two kernels and their sum.
K1, K2 = kernel("K_1"), kernel("K_2")
_PAIR = {"1": K1, "2": K2, "1+2": K1 + K2}
first, second, both = (hard_margin.solution(K, array(f"alpha_{at}", n)) for at, K in _PAIR.items())
TWO_KERNELS = [K1, K2, first, second, both]

# m kernels and their sum. `base` is the SVM of kernel t.
Ks, alphas = kernel("K", m), array("alpha", m, n)
K_sum, alpha_sum = summation(t, m, Ks[t]), array("alpha_Sigma", n)
base, combined = hard_margin.solution(Ks[t], alphas[t]), hard_margin.solution(K_sum, alpha_sum)
bases = base.for_each(t, m)
MANY_KERNELS = [Ks, bases, combined]
qs = tabulate({t: m}, base.q)
sum_of_q, largest_q = summation(t, m, base.q), largest(t, m, base.q)

C_IS_HALF = Hypothesis(Eq(C, HALF), "C = ½")


def two_with_slack(dual: DualSVM) -> list[SVM]:
    """The solutions for K₁, K₂ and their sum."""
    return [
        dual.solution(K, C, array(f"alpha_{at}", n), array(f"xi_{at}", n))
        for at, K in _PAIR.items()
    ]
