"""Real powers of nonnegative numbers, and the inequalities of Young, Hölder and Jensen."""

from collections.abc import Callable

from ..logic.terms import FALSE, And, Exp, Log, Max, Sqrt, Term
from ..notation.abbreviations import Eq, real_power, total
from ..notation.arrays import Array, Definition, array, each, integer, real, summation, tabulate
from ..tactics.facts import Fact
from ..tactics.lemma import lemma
from ..tactics.steps import by_cases, derive, fix, have, know, suppose
from .exponentials import (
    exp_monotone,
    exp_of_log,
    exp_of_zero,
    log_is,
    log_monotone,
    log_of_product,
    real_power_of_integer,
)
from .reals import (
    at_most_zero,
    counted,
    divided,
    exp_of_sum,
    exp_tangent,
    from_squares,
    max_is,
    next_power,
    not_counted,
    square,
)
from .sums import term_below_sum

x, z, a, b, theta = map(real, ["x", "z", "a", "b", "theta"])
n, i, k = map(integer, "nik")
mu, f, g = (array(name, n) for name in ("mu", "f", "g"))

# 0 has no logarithm, so 1 takes its place there, and the result is multiplied by 0.
power = Definition(
    "{1}₊^{2}", [x, a], (1 - at_most_zero(x)) * real_power(Max(x, at_most_zero(x)), a)
)
BETWEEN = And(0 < theta, theta < 1)


@lemma(x, a, given=x > 0, shows=And(Eq(power(x, a), real_power(x, a)), power(x, a) > 0))
def of_positive() -> None:
    """A power of a positive number."""
    zero = not_counted(x)
    base = derive(Eq(Max(x, at_most_zero(x)), x), by=max_is(x, at_most_zero(x), zero))
    same = derive(Eq(real_power(Max(x, at_most_zero(x)), a), real_power(x, a)), rewriting=base)
    derive(Eq(power(x, a), real_power(x, a)), by=[same, zero * same.formula.first])


@lemma(x, a, given=x <= 0, shows=Eq(power(x, a), 0))
def of_zero() -> None:
    """A power of 0."""
    know(counted(x) * real_power(Max(x, at_most_zero(x)), a))


def _by_sign(
    base: Term, goal: Term, positive: Callable[[], object], zero: Callable[[], object]
) -> None:
    """The goal in two cases, each from the facts that its function gives."""
    cases = []
    for condition, facts in ((base > 0, positive), (base <= 0, zero)):
        with suppose(condition) as case:
            derive(goal, by=facts())  # type: ignore[arg-type]
        cases.append(case)
    by_cases(*cases)


@lemma(x, a, shows=power(x, a) >= 0)
def is_nonnegative() -> None:
    """A power is nonnegative."""
    _by_sign(x, power(x, a) >= 0, lambda: of_positive(x, a), lambda: of_zero(x, a))


@lemma(x, shows=Max(x, at_most_zero(x)) > 0)
def is_defined() -> None:
    """A power of any number is defined."""
    _by_sign(x, is_defined.shows, list, lambda: counted(x))


@lemma(x, z, a, given=[x <= z, a >= 0], shows=power(x, a) <= power(z, a))
def increases() -> None:
    """A power increases with its base."""

    def positive() -> list[Fact]:
        larger = exp_monotone(a * Log(x), a * Log(z), log_monotone(x, z) * a)
        return [of_positive(x, a), of_positive(z, a), larger]

    _by_sign(x, increases.shows, positive, lambda: [of_zero(x, a), is_nonnegative(z, a)])


@lemma(x, z, a, given=[Eq(x, z), a >= 0], shows=Eq(power(x, a), power(z, a)))
def of_equals() -> None:
    """Equal numbers have equal powers."""
    know(increases(x, z, a), increases(z, x, a))


@lemma(x, a, b, shows=Eq(power(power(x, a), b), power(x, a * b)))
def of_power() -> None:
    """A power of a power."""

    def positive() -> list[Fact]:
        know(inner := of_positive(x, a))
        logarithm = log_is(a * Log(x), power(x, a), inner)
        same = derive(Eq(Exp(b * Log(power(x, a))), Exp(a * b * Log(x))), by=logarithm * b)
        return [of_positive(power(x, a), b), of_positive(x, a * b), same]

    _by_sign(
        x,
        of_power.shows,
        positive,
        lambda: [of_zero(power(x, a), b, of_zero(x, a)), of_zero(x, a * b)],
    )


@lemma(x, a, b, shows=Eq(power(x, a) * power(x, b), power(x, a + b)))
def adding_exponents() -> None:
    """Adding exponents."""

    def positive() -> list[Fact]:
        first, second = of_positive(x, a)[0] * power(x, b), of_positive(x, b)[0] * real_power(x, a)
        return [first, second, of_positive(x, a + b), exp_of_sum(a * Log(x), b * Log(x))]

    _by_sign(
        x,
        adding_exponents.shows,
        positive,
        lambda: [of_zero(x, a) * power(x, b), of_zero(x, a + b)],
    )


@lemma(x, z, a, given=[x >= 0, z > 0], shows=Eq(power(x * z, a), power(x, a) * power(z, a)))
def of_product() -> None:
    """A power of a product."""

    def positive() -> list[Fact]:
        split = derive(
            Eq(real_power(x * z, a), Exp(a * Log(x) + a * Log(z))), by=log_of_product(x, z) * a
        )
        first, second = of_positive(x, a)[0] * power(z, a), of_positive(z, a)[0] * real_power(x, a)
        return [split, first, second, of_positive(x * z, a), exp_of_sum(a * Log(x), a * Log(z))]

    def zero() -> list[Fact]:
        return [of_zero(x * z, a, derive(x <= 0) * z), of_zero(x, a) * power(z, a)]

    _by_sign(x, of_product.shows, positive, zero)


@lemma(x, a, k, given=[x >= 0, k >= 1, Eq(a, k)], shows=Eq(power(x, a), x**k))
def whole() -> None:
    """A power with a whole exponent."""

    def positive() -> list[Fact]:
        same = derive(Eq(real_power(x, a), real_power(x, k)), by=derive(Eq(a, k)) * Log(x))
        return [of_positive(x, a), same, real_power_of_integer(x, k)]

    def zero() -> list[Fact]:
        return [of_zero(x, a), next_power(x, k - 1), derive(Eq(x, 0)) * x ** (k - 1)]

    _by_sign(x, whole.shows, positive, zero)


@lemma(x, a, given=[x >= 0, Eq(2 * a, 1)], shows=Eq(power(x, a), Sqrt(x)))
def half() -> None:
    """The power ½ is the root."""
    know(adding_exponents(x, a, a), whole(x, a + a, 1), is_nonnegative(x, a))
    know(from_squares(power(x, a), Sqrt(x)), from_squares(Sqrt(x), power(x, a)))


@lemma(
    x,
    z,
    theta,
    given=[x >= 0, z >= 0, BETWEEN],
    shows=power(x, theta) * power(z, 1 - theta) <= theta * x + (1 - theta) * z,
)
def young() -> None:
    """Young's inequality.

    exp lies above its tangent at the weighted mean of the two logarithms.
    """
    know(derive(theta * x >= 0), derive((1 - theta) * z >= 0))

    def both_positive() -> list[Fact]:
        middle, facts = theta * Log(x) + (1 - theta) * Log(z), []
        for base, weight in ((x, theta), (z, 1 - theta)):
            tangent = [
                exp_tangent(Log(base) - middle) * Exp(middle),
                exp_of_sum(Log(base) - middle, middle),
                exp_of_log(base),
            ]
            facts.append(
                derive(Exp(middle) * (1 + Log(base) - middle) <= base, by=tangent) * weight
            )
        first = of_positive(x, theta)[0] * power(z, 1 - theta)
        second = of_positive(z, 1 - theta)[0] * real_power(x, theta)
        return [*facts, first, second, exp_of_sum(theta * Log(x), (1 - theta) * Log(z))]

    def first_positive() -> list[Fact]:
        _by_sign(z, young.shows, both_positive, lambda: of_zero(z, 1 - theta) * power(x, theta))
        return []

    _by_sign(x, young.shows, first_positive, lambda: of_zero(x, theta) * power(z, 1 - theta))


@lemma(
    mu,
    f,
    a,
    n,
    given=[mu >= 0, f >= 0, mu.T @ f <= 0],
    shows=each(i, n, Eq(mu[i] * power(f[i], a), 0)),
)
def weighted_sum_is_zero() -> None:
    """A weighted sum that is 0 has only terms that are 0."""
    within = term_below_sum(tabulate({i: n}, mu[i] * f[i]), n)
    with fix(i, n):

        def positive() -> Fact:
            with suppose(mu[i] > 0) as case:
                derive(FALSE, by=[case.given * derive(f[i] > 0), within(i)])
            return derive(Eq(mu[i], 0)) * power(f[i], a)

        _by_sign(f[i], Eq(mu[i] * power(f[i], a), 0), positive, lambda: of_zero(f[i], a) * mu[i])


_F, _G = mu.T @ f, mu.T @ g
_mixed = tabulate({i: n}, mu[i] * power(f[i], theta) * power(g[i], 1 - theta))
_bound = power(_F, theta) * power(_G, 1 - theta)


@lemma(mu, f, g, theta, n, given=[mu >= 0, f >= 0, g >= 0, BETWEEN], shows=total(_mixed) <= _bound)
def holder() -> None:
    """Hölder's inequality, for exponents that add up to 1.

    Divide f and g by their weighted sums, apply Young's inequality to each pair, and add.
    """
    know(is_nonnegative(_F, theta) * is_nonnegative(_G, 1 - theta))

    def vanishing(values: Array, exponent: Term, other: Term) -> Fact:
        zeros = weighted_sum_is_zero(mu, values, exponent, n)
        with fix(i, n) as terms:
            know(zeros(i) * other)
        return terms

    def both_positive() -> list[Fact]:
        ones = [derive(Eq(each_sum / each_sum, 1)) for each_sum in (_F, _G)]
        with fix(i, n) as terms:
            parts = []
            for entry, whole_sum, exponent, one in (
                (f[i], _F, theta, ones[0]),
                (g[i], _G, 1 - theta, ones[1]),
            ):
                same = derive(
                    Eq(power(entry, exponent), power(entry / whole_sum * whole_sum, exponent)),
                    rewriting=derive(Eq(entry, entry / whole_sum * whole_sum), by=one * entry),
                )
                parts.append(
                    derive(
                        Eq(
                            power(entry, exponent),
                            power(entry / whole_sum, exponent) * power(whole_sum, exponent),
                        ),
                        by=[same, of_product(entry / whole_sum, whole_sum, exponent)],
                    )
                )
            facts = [
                parts[0] * (mu[i] * power(g[i], 1 - theta)),
                parts[1] * (mu[i] * parts[0].formula.second),
            ]
            scaled = young(f[i] / _F, g[i] / _G, theta) * derive(
                mu[i] * _bound >= 0, by=derive(_bound >= 0) * mu[i]
            )
            have(
                _mixed[i] <= _bound * mu[i] * (theta * f[i] / _F + (1 - theta) * g[i] / _G),
                by=[*facts, scaled],
            )
        return [terms, ones[0] * (_bound * theta), ones[1] * (_bound * (1 - theta))]

    def first_positive() -> list[Fact]:
        _by_sign(
            _G, holder.shows, both_positive, lambda: vanishing(g, 1 - theta, power(f[i], theta))
        )
        return []

    _by_sign(_F, holder.shows, first_positive, lambda: vanishing(f, theta, power(g[i], 1 - theta)))


@lemma(a, shows=Eq(power(1, a), 1))
def of_one() -> None:
    """A power of 1."""
    derive(Eq(real_power(1, a), Exp(0)), by=log_is(0, 1, exp_of_zero) * a)
    know(of_positive(1, a), exp_of_zero)


@lemma(
    mu,
    f,
    theta,
    n,
    given=[mu >= 0, f >= 0, BETWEEN, Eq(total(mu), 1)],
    shows=summation(i, n, mu[i] * power(f[i], theta)) <= power(_F, theta),
)
def jensen() -> None:
    """Jensen's inequality for a power below 1.

    It is Hölder's inequality, with 1 for the second factor.
    """
    one, ones = of_one(1 - theta), tabulate({i: n}, 1)
    weights = derive(
        Eq(power(mu.T @ ones, 1 - theta), power(1, 1 - theta)), rewriting=derive(Eq(mu.T @ ones, 1))
    )
    facts = [
        holder(mu, f, ones, theta, n),
        one * jensen.shows.first,
        one * power(_F, theta),
        weights * power(_F, theta),
    ]
    derive(jensen.shows, by=facts)


_marks = each(i, n, Eq(mu[i] ** 2, mu[i]))


@lemma(
    mu,
    f,
    theta,
    n,
    given=[_marks, mu >= 0, f >= 0, BETWEEN],
    shows=power(_F, theta) <= summation(i, n, mu[i] * power(f[i], theta)),
)
def subadditive() -> None:
    """A power below 1 is subadditive.

    Each marked term is at most the sum F, so it is at most its own power θ times F to the power 1 − θ.
    """
    roots, rest = subadditive.shows.second, power(_F, 1 - theta)
    within = term_below_sum(tabulate({i: n}, mu[i] * f[i]), n)
    with fix(i, n) as signed:
        know(is_nonnegative(f[i], theta) * mu[i])

    def positive() -> list[Fact]:
        with fix(i, n) as terms:
            goal = mu[i] * f[i] <= mu[i] * power(f[i], theta) * rest

            def marked() -> list[Fact]:
                one = derive(Eq(mu[i], 1), by=derive(Eq(mu[i] ** 2, mu[i])) * (1 / mu[i]))
                smaller = increases(f[i], _F, 1 - theta, within(i), one * f[i]) * (
                    is_nonnegative(f[i], theta) * mu[i]
                )
                return [
                    smaller,
                    adding_exponents(f[i], theta, 1 - theta) * mu[i],
                    whole(f[i], 1, 1) * mu[i],
                ]

            _by_sign(
                mu[i],
                goal,
                marked,
                lambda: derive(Eq(mu[i], 0)) * (f[i] - power(f[i], theta) * rest),
            )
        know(of_positive(_F, 1 - theta)[1])
        product = derive(
            rest * power(_F, theta) <= rest * roots,
            by=[terms, adding_exponents(_F, theta, 1 - theta), whole(_F, 1, 1)],
        )
        return [divided(rest, power(_F, theta), roots, product)]

    _by_sign(_F, subadditive.shows, positive, lambda: [of_zero(_F, theta), signed])


@lemma(x, a, given=[x >= 0, a > 0], shows=Eq(power(power(x, a), 1 / a), x))
def undone() -> None:
    """A root undoes a power."""
    know(of_power(x, a, 1 / a), whole(x, a * (1 / a), 1))


@lemma(z, x, a, given=Eq(z**2, z), shows=Eq(power(z * x, a), z * power(x, a)))
def mark_outside() -> None:
    """A factor that is 0 or 1 passes through a power."""

    def one() -> list[Fact]:
        is_one = derive(Eq(z, 1), by=derive(Eq(z**2, z)) * (1 / z))
        same = derive(
            Eq(power(z * x, a), power(x, a)), rewriting=derive(Eq(z * x, x), by=is_one * x)
        )
        return [same, is_one * power(x, a)]

    def zero() -> list[Fact]:
        is_zero = derive(Eq(z, 0), by=square(z))
        return [of_zero(z * x, a, is_zero * x), is_zero * power(x, a)]

    _by_sign(z, mark_outside.shows, one, zero)


_conjugate = a / (a - 1)


@lemma(
    a,
    given=a > 1,
    shows=And(
        _conjugate > 1, Eq(1 / _conjugate + 1 / a, 1), 0 < 1 / a, 1 / a < 1, 0 < 1 / _conjugate
    ),
)
def conjugates() -> None:
    """Conjugate exponents."""
    derive(Eq(_conjugate, 1 + 1 / (a - 1)), by=derive(Eq((a - 1) / (a - 1), 1)))
    derive(_conjugate > 1, by=derive(1 / (a - 1) > 0))
    product = derive(
        Eq(_conjugate * (1 - 1 / a), 1),
        by=[derive(Eq((a - 1) / (a - 1), 1)), derive(Eq(a / a, 1)) * (1 / (a - 1))],
    )
    derive(
        Eq(1 / _conjugate, 1 - 1 / a),
        by=[product * (1 / _conjugate), derive(Eq(_conjugate / _conjugate, 1)) * (1 - 1 / a)],
    )
    know(derive(1 / a > 0), derive(1 / _conjugate > 0))


def _norm(values: Array, exponent: Term) -> Term:
    return power(summation(i, n, mu[i] * power(values[i], exponent)), 1 / exponent)


@lemma(
    mu,
    f,
    g,
    a,
    b,
    n,
    given=[mu >= 0, f >= 0, g >= 0, a > 0, b > 0, Eq(1 / a + 1 / b, 1)],
    shows=summation(i, n, mu[i] * f[i] * g[i]) <= _norm(f, a) * _norm(g, b),
)
def holder_for_norms() -> None:
    """Hölder's inequality."""
    raised = [tabulate({i: n}, power(values[i], exponent)) for values, exponent in ((f, a), (g, b))]
    rest = derive(Eq(1 - 1 / a, 1 / b))
    with fix(i, n):
        derive(
            And(raised[0][i] >= 0, raised[1][i] >= 0),
            by=[is_nonnegative(f[i], a), is_nonnegative(g[i], b)],
        )
    know(derive(1 / a > 0), derive(1 / b > 0))
    mixed = holder(mu, *raised, 1 / a, n)
    with fix(i, n) as entries:
        second = derive(
            Eq(power(raised[1][i], 1 - 1 / a), g[i]), by=undone(g[i], b), rewriting=rest
        )
        facts = [undone(f[i], a) * (mu[i] * second.formula.first), second * (mu[i] * f[i])]
        derive(
            Eq(mu[i] * power(raised[0][i], 1 / a) * second.formula.first, mu[i] * f[i] * g[i]),
            by=facts,
        )
    norms = derive(Eq(mixed.formula.second, holder_for_norms.shows.second), rewriting=rest)
    derive(holder_for_norms.shows, by=[mixed, entries, norms])


@lemma(
    z,
    x,
    k,
    given=[z > 0, x >= 0, k >= 1],
    shows=Eq(power(z * x**k, 1 / (2 * k)), real_power(z, 1 / (2 * k)) * Sqrt(x)),
)
def even_root() -> None:
    """A root of even order."""
    order = 1 / (2 * k)
    inner = derive(
        Eq(power(x**k, order), power(power(x, k), order)),
        rewriting=derive(Eq(x**k, power(x, k)), by=whole(x, k, k)),
    )
    root = derive(
        Eq(power(x**k, order), Sqrt(x)), by=[inner, of_power(x, k, order), half(x, k * order)]
    )
    know(of_product(x**k, z, order), root * power(z, order), of_positive(z, order)[0] * Sqrt(x))


@lemma(z, a, given=[z > 0, a > 0, Log(z) <= a], shows=real_power(z, 1 / (2 * a)) ** 2 <= Exp(1))
def root_below_e() -> None:
    """The a-th root of z is at most e, if ln z ≤ a."""
    exponent = 1 / (2 * a) * Log(z)
    small = derive(
        2 * exponent <= 1, by=[derive(Log(z) <= a) * (1 / (2 * a)), derive(Eq(2 * a / (2 * a), 1))]
    )
    know(exp_monotone(2 * exponent, 1, small), exp_of_sum(exponent, exponent))
