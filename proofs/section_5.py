"""Section 5 says that with slack, at C = ½, "all the other bounds hold"."""

from verify.authoring import *
from verify.library.svm import C, m, n, t

from .kernel_sums import C_IS_HALF, K_sum, Ks, alpha_sum, alphas
from .programs import DUALS
from .theorem_3 import by_sum

claim = Claim(
    "section-5",
    "Section 5: with slack at C = ½, all the other bounds hold",
    place="Section 5",
    fault="Theorem 3 fails with slack for four equal kernels on one point, under both duals.",
    touches="Theorems 4 and 5 with slack would rest on Theorem 3 with slack, so they are without proof. "
    "We have neither proved nor refuted them.",
    reading="One bound is enough to decide it, and Theorem 3's first is taken.",
    replaced_by=["slack-repair"],
)
for title, dual in DUALS.items():
    bases = dual.solution(Ks[t], C, alphas[t], array("xi", m, n)[t]).for_each(t, m)
    combined = dual.solution(K_sum, C, alpha_sum, array("xi_Sigma", n))
    example = {n: 1, m: 4, Ks: [[[Rational(1, 4)]]] * 4}
    claim.refutes(title, given=[Ks, C_IS_HALF, bases, combined], shows=by_sum, example=example)
