"""Appendix D's proof of Theorem 5, by its key steps.

Its r-norm over the kernels is at least their largest term, and the argument is followed with that.
"""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.reals import (
    below_roots,
    from_squares,
    root_monotone,
    root_of_product,
    square,
    two_to_is_power,
)
from verify.library.signs import N, mean, s
from verify.library.sums import count, mean_of_roots, term_below_sum
from verify.library.svm import c, d, m, n, t

from .beyond import sharp_rademacher as sharp
from .beyond.sharp_rademacher import fit, largest_norm, moment, p, q, shares, size
from .classes import B, P, R, complexity, own_weights, signed_sum
from .moment_lemma import ETA

x, z = real("x"), real("z")
marks, f = array("P", m), array("f", m)
u, v = array("u", d), array("v", d)
EXPONENT = 1 - log2(Rational(3, 2))
zero_or_one = each(t, m, Eq(marks[t] ** 2, marks[t]))
marked_roots, masked_roots = (
    summation(t, m, marks[t] * Sqrt(f[t])),
    summation(t, m, Sqrt(marks[t] ** 2 * f[t])),
)


@lemma(u, v, d, shows=u.T @ v <= Sqrt(squared_norm(u)) * Sqrt(squared_norm(v)))
def cauchy_schwarz() -> None:
    """Cauchy–Schwarz."""
    with suppose(for_any=[c]):
        derive(
            2 * c * (u.T @ v) <= c**2 * squared_norm(u) + squared_norm(v),
            by=derive(squared_norm(c * u - v) >= 0),
        )
    know(below_roots(u.T @ v, squared_norm(u), squared_norm(v)))


@lemma(marks, f, given=[zero_or_one, f >= 0], shows=Eq(marked_roots, masked_roots))
def mask_inside() -> None:
    with fix(t, m) as terms:
        derive(marks[t] >= 0, by=square(marks[t]))
        left, right = marks[t] * Sqrt(f[t]), Sqrt(marks[t] ** 2 * f[t])
        derive(Eq(left**2, right**2))
        derive(Eq(left, right), by=[from_squares(left, right), from_squares(right, left)])
    know(terms.summed())


@lemma(
    marks, f, given=[zero_or_one, f >= 0], shows=masked_roots <= Sqrt(total(marks) * (marks.T @ f))
)
def jensen_on_a_subset() -> None:
    """Jensen's inequality."""
    with fix(t, m):
        derive(marks[t] >= 0, by=square(marks[t]))
    with suppose(for_any=[c]):
        with fix(t, m) as terms:
            tangent = square(c - Sqrt(f[t])) * marks[t]
            derive(2 * c * marks[t] * Sqrt(f[t]) <= c**2 * marks[t] + marks[t] * f[t], by=tangent)
        derive(2 * c * marked_roots <= c**2 * total(marks) + marks.T @ f, by=terms)
    know(mask_inside(marks, f), root_of_product(total(marks), marks.T @ f))
    know(below_roots(marked_roots, total(marks), marks.T @ f))


def first_term(kernels: Term) -> Term:
    return B * Sqrt(3 * real_power(kernels, EXPONENT))


@lemma(x, z, B, given=[B > 0, x >= 1, z >= 0, z <= B**2], shows=Sqrt(z) <= first_term(x))
def below_first_term() -> None:
    rate = exps.log2_at_most(Rational(3, 2), 1, two_to_is_power(1))
    grows = derive(
        real_power(x, EXPONENT) >= 1,
        by=[exps.larger_exponent(x, 0, EXPONENT, rate), exps.exp_of_zero],
    )
    derive(Eq(first_term(x) ** 2, 3 * B**2 * real_power(x, EXPONENT)))
    know(from_squares(Sqrt(z), first_term(x), grows * B**2))


@lemma(x, z, B, given=[B > 0, x >= 1, x <= z], shows=first_term(x) <= first_term(z))
def first_term_grows() -> None:
    rate = exps.log2_at_most(Rational(3, 2), 1, two_to_is_power(1))
    powers = exps.exp_monotone(EXPONENT * Log(x), EXPONENT * Log(z), exps.log_monotone(x, z) * rate)
    know(root_monotone(3 * real_power(x, EXPONENT), 3 * real_power(z, EXPONENT), powers) * B)


def about_member() -> None:
    """Member s uses from 1 to m kernels, and size·q ≤ B²."""
    bounded = sharp.q_times_size()
    sharp.below_largest_norm()
    within = term_below_sum(P[s], m)
    with suppose(size < 1):
        with fix(t, m) as unused:
            below_one = derive(P[s, t] < 1, by=within(t))
            with suppose(P[s, t] > 0) as case:
                derive(FALSE, by=case.given * below_one)
            derive(P[s, t] * shares[t] <= 0, by=derive(P[s, t] <= 0) * shares[t])
        derive(FALSE, by=unused)
    with fix(t, m) as at_most_one:
        derive(P[s, t] <= 1, by=square(1 - P[s, t]))
    derive(size <= m, by=[at_most_one, count(m)])
    derive(
        And(size >= 1, size <= m, q >= 0, q * size <= B**2, largest_norm >= 0, P[s] >= 0),
        by=bounded,
    )


def printed_proof() -> None:
    know(two_to_is_power(n)[N >= 1])
    derive(p > 0, by=derive(Log(m) > 0))
    with fix(s, N):
        about_member()
    second = Sqrt(largest_norm)
    over_subset = summation(t, m, P[s, t] * Sqrt(shares[t]))
    masked = summation(t, m, Sqrt(squared_norm(P[s, t] * own_weights[s, t])))
    with fix(s, N) as members:
        highest = sharp.below_largest_norm()
        with fix(t, m) as products:
            inner, root = own_weights[s, t].T @ signed_sum[s, t], Sqrt(shares[t])
            longest = root_monotone(squared_norm(signed_sum[s, t]), largest_norm, highest(t)) * root
            pair = derive(
                inner <= root * second,
                by=[cauchy_schwarz(own_weights[s, t], signed_sum[s, t]), longest],
            )
            derive(P[s, t] * inner <= P[s, t] * root * second, by=pair * P[s, t])
        (
            calc(fit)
            .le(
                over_subset * second,
                by=[sharp.fit_by_features(), products],
                why="Hölder's inequality, and subadditivity",
            )
            .eq(
                summation(t, m, Sqrt(shares[t])) * second,
                by=mask_inside(P[s], shares) * second,
                why="from a sum over P to a sum over all t: w must be 0 outside P",
                correction=masked * second,
            )
        )
        (
            calc(masked)
            .le(Sqrt(size * (P[s].T @ shares)), by=jensen_on_a_subset(P[s], shares))
            .eq(Sqrt(size * q))
            .le(
                first_term(size),
                by=below_first_term(size, size * q, B),
                why="the paper cites Theorem 2, and means Theorem 3",
            )
            .le(first_term(m), by=first_term_grows(size, m, B), why="the supremum over subsets")
        )
        derive(fit <= first_term(m) * second, by=derive(masked <= first_term(m)) * second)

    sharp.mean_of_largest_norm()
    second_term = Sqrt(Exp(1) * ETA * moment)
    derive(Eq(N * second_term**2, N * Exp(1) * ETA * moment))
    roots = mean_of_roots(tabulate({s: N}, largest_norm), N, second_term)
    averaged = have(mean(second) <= second_term, by=roots * (1 / N))
    combined = [members.summed() * (1 / n / N), averaged * (first_term(m) / n)]
    have(complexity <= first_term(m) * second_term / n, by=combined, why="combining the two terms")
    last = B * R * Sqrt(3 * Exp(1) * ETA * real_power(m, EXPONENT) * p) / Sqrt(n)
    square_of_both = 3 * Exp(1) * ETA * B**2 * R**2 * real_power(m, EXPONENT) * p / n
    derive(Eq((first_term(m) * second_term / n) ** 2, square_of_both))
    derive(
        Eq(last**2, square_of_both), by=derive(Eq((1 / Sqrt(n)) ** 2, 1 / n)) * (square_of_both * n)
    )
    have(complexity <= last, by=from_squares(first_term(m) * second_term / n, last))
