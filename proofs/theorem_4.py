"""Theorem 4: the Rademacher complexity of kernel sums. Its second bound holds; its first, only for a ball."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.reals import product_of_roots
from verify.library.signs import N, s
from verify.library.svm import d, m, n, t

from . import appendix_c, classes, suprema
from .appendix_c import (
    FOR_THE_BALL,
    OWN_SOLUTIONS,
    base,
    by_theorem_3,
    combined,
    first_bound,
    growth,
    own_labels,
    second_bound,
    sum_of_traces,
)
from .classes import (
    BALL,
    LETTERS,
    SAMPLE,
    SMALL,
    SUM_CLASS,
    SUMS,
    B,
    R,
    bound_for_sums,
    by_radius,
    complexity,
    phi,
    psi,
    radius,
    summed,
    under_one_root,
    w,
    y,
)
from .theorem_3 import max_factor, theorem_3

claim = Claim(
    "theorem-4",
    "Theorem 4's second bound: the Rademacher complexity of kernel sums, in terms of B and R",
    place="Section 4 and Appendix C",
    reading="Appendix C derives it from theorem-4-trace. The proof "
    "here does without that, and takes the radius of the whole class in place of the sample's "
    "own.",
    replaced_by=["sharp-rademacher-sum"],
    letters=LETTERS,
    shorthands=appendix_c.SHORTHANDS,
)


@claim.proves(
    given=[SAMPLE, radius, SUM_CLASS],
    shows=complexity <= second_bound,
    stated_as=[SUMS.at_most(phi, B, second_bound)],
    at_most=SMALL,
)
def theorem_4() -> None:
    """Each member was trained on some points of its own, and Theorem 3 applies there. So its weights
    w lie in a ball, whose radius depends on B and m only. The classical argument then bounds the
    complexity of that ball: by Cauchy–Schwarz, by Jensen's inequality, and since distinct signs are
    uncorrelated.
    """
    bound = bound_for_sums(theorem_3, 3 * max_factor)
    one_more = have(
        Eq(growth, m * max_factor),
        by=exps.one_more_factor(m, -log2(Rational(3, 2)), 1 - log2(Rational(3, 2))),
    )
    squares = derive(Eq(n * (B * R * Sqrt(3 * growth)) ** 2, 3 * n * B**2 * R**2 * growth))
    roots = under_one_root(
        3 * max_factor * B**2,
        m * n * R**2,
        B * R * Sqrt(3 * growth),
        n,
        squares,
        one_more * (n * B**2 * R**2),
    )
    have(bound <= second_bound, by=roots)


theorem_4.tabulate_on(suprema.of_sums)

trace_claim = Claim(
    "theorem-4-trace",
    "Theorem 4's first bound: in terms of the traces and the sample's own q",
    place="Section 4 and Appendix C",
    fault="It holds for the ball that Appendix C treats, but not for the class (6). As we read "
    "(6), a member may be trained on any points, and its weights may then be longer than "
    "the sample's own. With the linear kernel and the sample x = 1, take a member that is "
    "trained on x = ½.",
    quoted="Theorem 4 bounds the complexity of the class (6) by the traces of the sample's kernel "
    "matrices, and by the q of the sample's own solutions.",
    touches="Appendix C derives the second bound from it. That is theorem-4, and our proof of it takes "
    "the radius from B in place of the sample's own q. Appendix D does not use the first bound.",
    replaced_by=["theorem-4-ball", "sharp-rademacher-sum"],
    letters=LETTERS,
    shorthands=appendix_c.SHORTHANDS,
)
FOR_THE_CLASS, AS_PRINTED = [SAMPLE, OWN_SOLUTIONS, SUM_CLASS], [SUMS.at_most(phi, B, first_bound)]
EITHER_LABEL = {n: 1, d: 1, own_labels: [1], y: [[1], [-1]]}
# The members are trained on a point that is harder to classify than the sample's.
ONE_KERNEL = EITHER_LABEL | {m: 1, B: 2, phi: [[[1]]], psi: [[[[Rational(1, 2)]]]] * 2}
MANY_KERNELS = EITHER_LABEL | {m: 16, B: 1, phi: [[[1]]] + [[[10]]] * 15, psi: [[[[1]]] * 16] * 2}
trace_claim.refutes(
    "As printed",
    given=FOR_THE_CLASS,
    shows=complexity <= first_bound,
    stated_as=AS_PRINTED,
    example=ONE_KERNEL,
    at_most=SMALL,
)
trace_claim.refutes(
    "Even where B² is at most the sample's own largest q",
    given=[FOR_THE_CLASS, B**2 <= largest(t, m, base.q)],
    shows=complexity <= first_bound,
    stated_as=AS_PRINTED,
    example=MANY_KERNELS,
    at_most=SMALL,
)


def inside_the_ball() -> None:
    """The appendix begins by placing the class inside the ball whose squared radius is the sample's
    own q. The chain that follows is about that ball, and is audited under theorem-4-ball.
    """
    have(each(s, N, summed.q <= combined.q), why="each member's squared norm, against the sample's")


for each_claim in (claim, trace_claim):
    each_claim.audits(
        "Appendix C's first step",
        given=FOR_THE_CLASS,
        stated_as=[SUMS.members],
        examples=[ONE_KERNEL],
        at_most=SMALL,
    )(inside_the_ball)
claim.audits("Appendix C's last display", given=appendix_c.WITH_B_AND_R, at_most=SMALL)(
    appendix_c.last_display
)

ball_claim = Claim(
    "theorem-4-ball",
    "Theorem 4's first bound, for a ball: all w with ‖w‖² at most the sample's own q",
    place="Appendix C",
    reading="This is the class that Appendix C treats.",
    replaced_by=["sharp-rademacher-sum"],
    letters=LETTERS,
    shorthands=appendix_c.SHORTHANDS,
)


@ball_claim.proves(
    given=FOR_THE_BALL,
    shows=complexity <= first_bound,
    stated_as=[BALL.at_most(phi, combined.q, first_bound)],
    at_most=SMALL,
)
def for_the_ball() -> None:
    """The classical argument bounds the complexity of a ball by its radius and the traces. Theorem 3
    then bounds the radius.
    """
    smaller = have(appendix_c.small_radius, by=by_theorem_3())
    bound = by_radius(w, combined.q, sum_of_traces, derive(classes.traces <= sum_of_traces))
    root = Sqrt(appendix_c.under_the_root)
    have(
        bound <= first_bound,
        by=product_of_roots(combined.q, sum_of_traces, root, smaller * sum_of_traces) * (1 / n),
    )


ball_claim.audits("Appendix C's main display", given=FOR_THE_BALL, at_most=SMALL)(
    appendix_c.main_display
)
