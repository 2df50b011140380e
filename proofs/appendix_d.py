"""Appendix D's proof of Theorem 5, line by line."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library import powers
from verify.library.inner_products import cauchy_schwarz_with_roots
from verify.library.powers import power
from verify.library.reals import (
    from_squares,
    power_monotone,
    power_of_square,
    root_monotone,
    same_squares,
    square,
    two_to_is_power,
)
from verify.library.signs import N, cube, mean, s, sigma
from verify.library.sums import count, marked_count, sum_of_roots
from verify.library.svm import d, gram, i, j, m, n, t
from verify.library.symmetry import flipping_signs

from .appendix_c import growth, labelled, own_labels
from .beyond.sharp_rademacher import (
    SUBSET_SHORTHANDS,
    by_features,
    more_kernels_less_q,
    p,
    q,
    sample_matrices,
    shares,
    size,
    squared_norms,
)
from .classes import (
    B,
    Ks,
    P,
    R,
    alpha_sum,
    complexity,
    fit,
    own_weights,
    phi,
    signed_sum,
    subset_values,
    unlabelled,
)
from .moment_lemma import ETA, moment_lemma

RATE = log2(Rational(3, 2))
bound = B * R * Sqrt(3 * Exp(1) * ETA * growth * p) / Sqrt(n)
r = 2 * p
conjugate = r / (r - 1)  # the paper's q
w_norm, v_norm = Sqrt(shares[t]), Sqrt(squared_norms[s, t])
marked_shares = summation(t, m, P[s, t] * power(w_norm, conjugate))
first_factor = power(marked_shares, 1 / conjugate)
r_th_powers = summation(t, m, v_norm**r)
second_factor = power(r_th_powers, 1 / r)
SHORTHANDS = [
    shorthand("a", tabulate({s: N, t: m}, w_norm)),
    shorthand("b", tabulate({s: N, t: m}, v_norm)),
    shorthand("eta_0", ETA),
    shorthand("q'", conjugate),
    shorthand("r", r),
    *SUBSET_SHORTHANDS,
]
x, z = real("x"), real("z")


def first_term(kernels: Term) -> Term:
    """The paper's bound on the first factor, for a subset of this size."""
    return B * Sqrt(3 * real_power(kernels, 1 - RATE))


@lemma(
    x,
    z,
    given=[x >= 1, x <= z],
    shows=And(1 <= real_power(x, 1 - RATE), real_power(x, 1 - RATE) <= real_power(z, 1 - RATE)),
)
def growth_increases() -> None:
    """The exponent 1 − log₂(3/2) is positive."""
    rate = derive(RATE <= 1, by=exps.log2_at_most(Rational(3, 2), 1, two_to_is_power(1)))
    derive(
        real_power(x, 1 - RATE) >= 1, by=[exps.larger_exponent(x, 0, 1 - RATE), exps.exp_of_zero]
    )
    know(
        exps.exp_monotone((1 - RATE) * Log(x), (1 - RATE) * Log(z), exps.log_monotone(x, z) * rate)
    )


def _first_display() -> Term:
    """For member s. Gives the first factor as it stands after the correction."""
    marked_powers = summation(t, m, P[s, t] * v_norm**r)
    with fix(t, m) as pairs:
        know(cauchy_schwarz_with_roots(own_weights[s, t], signed_sum[s, t], d) * P[s, t])
    with fix(t, m) as whole:
        know(powers.whole(v_norm, r, r) * P[s, t])
    holder = powers.holder_for_norms(
        P[s], tabulate({t: m}, w_norm), tabulate({t: m}, v_norm), conjugate, r, m
    )
    same = (
        powers.of_equals(summation(t, m, P[s, t] * power(v_norm, r)), marked_powers, 1 / r, whole)
        * first_factor
    )
    with fix(t, m) as unmarked:
        know(derive(P[s, t] <= 1, by=square(1 - P[s, t])) * v_norm**r)
    know(
        powers.is_nonnegative(marked_shares, 1 / conjugate),
        powers.is_nonnegative(r_th_powers, 1 / r),
    )
    zeroed = summation(t, m, power(P[s, t] * w_norm, conjugate))
    with fix(t, m) as outside:
        know(powers.mark_outside(P[s, t], w_norm, conjugate))
    masking = powers.of_equals(zeroed, marked_shares, 1 / conjugate, outside)
    masked = power(zeroed, 1 / conjugate)
    (
        calc(fit)
        .eq(by_features, rewriting=subset_values(s))
        .le(
            first_factor * power(marked_powers, 1 / r),
            by=[pairs, holder, same],
            why="the paper cites Lemma 5 of [10]",
        )
        .le(
            first_factor * second_factor,
            by=powers.increases(marked_powers, r_th_powers, 1 / r, unmarked) * first_factor,
        )
        .eq(
            power(summation(t, m, power(w_norm, conjugate)), 1 / conjugate) * second_factor,
            by=masking * second_factor,
            why="in the first display's last line, and again in the last display, the sum of ‖wₜ‖ "
            "to the power q passes from P to all t, so w must be set to 0 outside P",
            correction=masked * second_factor,
        )
    )
    know(masking)
    return masked


def _first_factor() -> None:
    """For member s."""
    roots = summation(t, m, P[s, t] * w_norm)
    with fix(t, m) as undone:
        know(powers.undone(w_norm, conjugate) * P[s, t])
    cancelled = derive(Eq(size / size, 1))
    mean_share = summation(t, m, P[s, t] * (shares[t] / size))
    forms = summation(t, m, P[s, t] * (alpha_sum[s].T @ Ks[s, t] @ alpha_sum[s]))
    by_theorem_3 = size * (3 * real_power(size, -RATE) * B**2)
    one_more = exps.one_more_factor(size, -RATE, 1 - RATE) * B**2
    grows = growth_increases(size, m)
    derive(Eq(Sqrt(mean_share) ** 2 * size**2, size * q), by=cancelled * (size * q))
    inside = same_squares(size * Sqrt(mean_share), Sqrt(size * q))
    smaller = derive(size * q <= by_theorem_3, by=[one_more, grows[0] * B**2])
    derive(Eq(Sqrt(by_theorem_3) ** 2, first_term(size) ** 2), by=one_more)
    (
        calc(first_factor)
        .le(
            summation(t, m, P[s, t] * power(power(w_norm, conjugate), 1 / conjugate)),
            by=powers.subadditive(
                P[s], tabulate({t: m}, power(w_norm, conjugate)), 1 / conjugate, m
            ),
        )
        .eq(roots, by=undone)
        .eq(size * summation(t, m, P[s, t] * (w_norm / size)), by=cancelled * roots)
        .le(size * Sqrt(mean_share), by=[sum_of_roots(P[s], shares, m), inside, cancelled * roots])
        .eq(Sqrt(size * forms), by=inside)
        .eq(Sqrt(size * q))
        .le(
            Sqrt(by_theorem_3),
            by=root_monotone(size * q, by_theorem_3, smaller),
            why="the paper cites Theorem 2, and means Theorem 3",
        )
        .eq(first_term(size), by=same_squares(Sqrt(by_theorem_3), first_term(size)))
        .le(
            first_term(m),
            by=root_monotone(3 * real_power(size, 1 - RATE), 3 * growth, grows) * B,
            why="the supremum over subsets",
        )
    )


def _second_factor() -> Term:
    """Gives its bound."""
    moments, most = summation(t, m, mean(v_norm**r)), ETA * p * n * R**2
    weights = tabulate({s: N}, 1 / N)
    jensen = powers.jensen(weights, tabulate({s: N}, r_th_powers), 1 / r, N, count(N) * (1 / N))
    calc(mean(second_factor)).le(power(mean(r_th_powers), 1 / r), by=jensen).eq(
        power(moments, 1 / r)
    )

    of_trace = (ETA * p * trace(unlabelled[t])) ** p
    with fix(t, m) as each_moment:
        products = summation(i, n, summation(j, n, sigma[s, i] * sigma[s, j] * unlabelled[t, i, j]))
        with fix(s, N) as even:
            know(power_of_square(squared_norms[s, t], p))
        (
            calc(mean(v_norm**r))
            .eq(mean(products**p), by=even.summed() * (1 / N))
            .eq(mean((sigma[s].T @ unlabelled[t] @ sigma[s]) ** p))
            .le(
                of_trace,
                by=moment_lemma(K=unlabelled[t], p=p),
                why="the trace is printed without its t",
            )
        )
        derive(mean(v_norm**r) <= of_trace)
    with fix(t, m) as by_radius:
        know(
            power_monotone(
                ETA * p * trace(unlabelled[t]),
                most,
                p,
                derive(trace(unlabelled[t]) <= n * R**2) * p,
            )
        )

    traced = summation(t, m, of_trace)
    counted = summation(t, m, most**p)
    scale = real_power(m, 1 / r)
    apart = R * scale * Sqrt(ETA * p * n)
    last = R * Sqrt(Exp(1) * ETA * p * n)
    derive(Eq((scale * Sqrt(most)) ** 2, apart**2))
    small = derive(scale**2 <= Exp(1), by=powers.root_below_e(m, p))
    derive(
        apart**2 <= last**2,
        by=[
            small * (R**2 * ETA * p * n),
            derive(Eq(last**2, Exp(1) * most)),
            derive(Eq(apart**2, scale**2 * most)),
        ],
    )
    (
        calc(power(moments, 1 / r))
        .le(power(traced, 1 / r), by=powers.increases(moments, traced, 1 / r, each_moment))
        .le(power(counted, 1 / r), by=powers.increases(traced, counted, 1 / r, by_radius))
        .eq(
            power(m * most**p, 1 / r),
            by=powers.of_equals(counted, m * most**p, 1 / r, count(m) * most**p),
        )
        .eq(scale * Sqrt(most), by=powers.even_root(m, most, p))
        .eq(apart, by=same_squares(scale * Sqrt(most), apart))
        .le(last, by=from_squares(apart, last), why="p ≥ ln m")
    )
    derive(mean(second_factor) <= last)
    return last


def printed_proof() -> None:
    """The suprema of the paper's first two lines are taken by fixing one member s for each sign
    vector. Its w is built here from the points on which that member was trained, as the class (7)
    needs; the appendix writes the sample's. Its s is N here, its q is q′, and its sum over P is a
    sum weighted by P. We take p = ⌈ln m⌉ from the start. The sample's labels are left out, both
    beside σ and in the kernel matrix, and the next section justifies that.
    """
    know(two_to_is_power(n)[N >= 1])
    derive(p > 0, by=derive(Log(m) > 0))
    know(powers.conjugates(r), powers.is_defined, more_kernels_less_q(), sample_matrices(phi, R))
    with fix(s, N):
        know(marked_count(P[s], shares, m))
    with fix(s, N) as members:
        with fix(t, m):
            know(powers.is_nonnegative(w_norm, conjugate))
        masked = _first_display()
        _first_factor()
        small = derive(masked <= first_term(m))
        derive(fit <= first_term(m) * second_factor, by=small * second_factor)
    second = _second_factor()
    combined = first_term(m) * second / n
    square_of_both = 3 * Exp(1) * ETA * B**2 * R**2 * growth * p / n
    derive(Eq(combined**2, square_of_both))
    derive(
        Eq(bound**2, square_of_both),
        by=derive(Eq((1 / Sqrt(n)) ** 2, 1 / n)) * (square_of_both * n),
    )
    (
        calc(complexity)
        .le(
            first_term(m) * mean(second_factor) / n,
            by=members.summed() * (1 / n / N),
            why="the last display, with the first factor's bound put in",
        )
        .le(combined, by=derive(mean(second_factor) <= second) * (first_term(m) / n))
        .eq(bound, by=same_squares(combined, bound))
    )


def _second_factor_at(signs: Array) -> Term:
    norm = Sqrt(squared_norm(summation(i, n, signs[i] * phi[t, i])))
    return power(summation(t, m, norm**r), 1 / r)


_u = array("u", n)
r_norm = Definition("Second({1}, {2})", [phi, _u], _second_factor_at(_u))
_flipping = flipping_signs(lambda signs: r_norm(phi, signs))
form_power = Definition(
    "Moment({1}, {2}, {3})",
    [_G := array("G", n, n), _u, _k := integer("k")],
    (_u.T @ _G @ _u) ** _k,
)
_flipping_in_form = flipping_signs(lambda signs: form_power(unlabelled[t], signs, p))
WITH_LABELS = [m >= 2, n >= 1, d >= 1, cube, labelled]


def dropping_the_labels() -> None:
    """The second factor has σᵢyᵢ in the first display, and σᵢ where it is bounded. And the moment
    is written first with the kernel, then with its labelled matrix.
    """
    know(two_to_is_power(n)[N >= 1])
    derive(p > 0, by=derive(Log(m) > 0))
    know(powers.is_defined)
    flipped = tabulate({i: n}, sigma[s, i] * own_labels[i])
    with suppose(for_any=[phi]):
        have(
            Eq(mean(r_norm(phi, flipped)), mean(r_norm(phi, sigma[s]))),
            by=_flipping(own_labels) * (1 / N),
        )
        with fix(t, m):
            moments = (
                mean((sigma[s].T @ K @ sigma[s]) ** p)
                for K in (unlabelled[t], gram(phi[t], own_labels))
            )
            have(Eq(*moments), by=_flipping_in_form(own_labels) * (1 / N))
