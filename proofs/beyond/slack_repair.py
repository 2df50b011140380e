"""What Theorem 6 should have said."""

from verify.authoring import *
from verify.library.optima import positive
from verify.library.svm import HALF, C, m, n, run_is_psd, t

from ..kernel_sums import K_sum, Ks, alpha_sum, alphas
from ..lemma_3 import lemma_3
from ..programs import true_dual
from .sharp_sum import at_best_multiple

claim = Claim(
    "slack-repair",
    "The repair of Theorem 6: the sharp bound with slack, for every C",
    reading="Two things change. The quantity that behaves is ‖α‖₁, which is at least q, and each "
    "of the m base problems "
    "takes mC in place of C. The reason is that ΣKₜ + I/C = Σ(Kₜ + I/(mC)).",
    new=True,
)
xis, xi_sum = array("xi", m, n), array("xi_Sigma", n)
base = true_dual.solution(Ks[t], m * C, alphas[t], xis[t])
bases, combined = base.for_each(t, m), true_dual.solution(K_sum, C, alpha_sum, xi_sum)
harmonic = summation(t, m, 1 / base.l1) <= 1 / combined.l1


@claim.proves(
    given=[Ks, C > 0, bases, combined],
    shows=And(harmonic, combined.q <= combined.l1),
    attained_at={n: 1, m: 2, C: HALF, Ks: [[[1]], [[1]]]},
)
def slack_repair() -> None:
    """It is the proof of the sharp bound, with ‖α‖₁ in the place of q. Try a multiple of the
    sum's α and ξ in each kernel's problem. With mC there, the m shares of the slack add up to
    the sum's own.
    """
    V, slack = combined.l1, squared_norm(xi_sum)
    know(run_is_psd(Ks, 1, m))
    know(lemma_3(combined.optimal), positive(combined), combined.l1_is_total)
    with fix(t, m):
        own = base.at(t, t, bases)
        derive(base.l1 > 0, by=[positive(own), own.l1_is_total])
    with fix(t, m) as tested:
        know(lemma_3(own.optimal), own.l1_is_total)
        factor, share = base.l1 / V, alpha_sum.T @ Ks[t] @ alpha_sum + C * slack / m
        competitor = own.beats(factor * alpha_sum, factor / m * xi_sum)
        have(
            V**2 / base.l1 <= share,
            by=at_best_multiple(V, base.l1, share, competitor),
            why="base problem t, at a multiple of the sum's α and ξ",
        )
    pieces = derive(Eq(summation(t, m, C * slack / m), C * slack))
    added = have(
        V**2 * summation(t, m, 1 / base.l1) <= V, by=[tested, pieces], why="summing over t"
    )
    have(harmonic, by=added * (1 / V**2))
    have(combined.q <= V)
