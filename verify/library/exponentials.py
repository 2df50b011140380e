"""exp, log and real powers, from exp(x + y) = exp x · exp y and exp x ≥ 1 + x."""

from ..logic import axioms
from ..logic.terms import FALSE, And, Exp, Log
from ..notation.abbreviations import Eq, floor, log2, real_power, two_to
from ..notation.arrays import integer, real
from ..tactics.facts import Fact
from ..tactics.lemma import lemma
from ..tactics.steps import derive, induction, know, suppose
from .reals import exp_of_sum, exp_tangent, next_power, two_to_is_power

x, y, a, b = map(real, "xyab")
j, k = map(integer, "jk")
exp_of_log = Fact(axioms.exp_of_log)


@lemma(shows=Eq(Exp(0), 1))
def exp_of_zero() -> None:
    """exp 0 = 1."""
    derive(Eq(Exp(0), 1), by=exp_of_sum(0, 0) * (1 / Exp(0)))


@lemma(x, y, given=x < y, shows=Exp(x) < Exp(y))
def exp_increases() -> None:
    """exp increases strictly."""
    gain = derive(Exp(y - x) > 1, by=exp_tangent(y - x)) * derive(Exp(x) > 0)
    derive(Exp(x) < Exp(y), by=[gain, exp_of_sum(x, y - x)])


@lemma(x, y, given=x <= y, shows=Exp(x) <= Exp(y))
def exp_monotone() -> None:
    """exp increases."""
    derive(Exp(x) <= Exp(y), by=[exp_tangent(y - x) * Exp(x), exp_of_sum(x, y - x)])


@lemma(x, y, given=[x > 0, x <= y], shows=Log(x) <= Log(y))
def log_monotone() -> None:
    """ln increases."""
    with suppose(Log(y) < Log(x)):
        derive(FALSE, by=[exp_increases(Log(y), Log(x)), exp_of_log(x), exp_of_log(y)])


@lemma(x, y, given=Eq(Exp(x), y), shows=Eq(Log(y), x))
def log_is() -> None:
    """ln undoes exp."""
    derive(y > 0, by=derive(Exp(x) > 0))
    for low, high in ((x, Log(y)), (Log(y), x)):
        with suppose(low < high):
            derive(FALSE, by=[exp_increases(low, high), exp_of_log(y)])


@lemma(x, y, given=[x > 0, y > 0], shows=Eq(Log(x * y), Log(x) + Log(y)))
def log_of_product() -> None:
    """The logarithm of a product."""
    parts = [exp_of_sum(Log(x), Log(y)), exp_of_log(x), exp_of_log(y)]
    derive(Eq(Exp(Log(x) + Log(y)), x * y), by=parts)
    derive(Eq(Log(x * y), Log(x) + Log(y)), by=log_is(Log(x) + Log(y), x * y))


@lemma(x, k, given=k >= 0, shows=Eq(Exp(k * x), Exp(x) ** k))
def exp_of_multiple() -> None:
    """exp of a multiple."""
    with induction(j, Eq(Exp(j * x), Exp(x) ** j), base=exp_of_zero) as every:
        step = [exp_of_sum(x, j * x), next_power(Exp(x), j), every.given * Exp(x)]
        derive(Eq(Exp((j + 1) * x), Exp(x) ** (j + 1)), by=step)
    derive(Eq(Exp(k * x), Exp(x) ** k), by=every(k))


@lemma(x, k, given=[x > 0, k >= 0], shows=Eq(Exp(k * Log(x)), x**k))
def real_power_of_integer() -> None:
    """A real power with a whole exponent."""
    derive(Eq(real_power(x, k), x**k), by=[exp_of_multiple(Log(x), k), exp_of_log(x)])


@lemma(x, k, given=[x > 0, k >= 0], shows=Eq(Log(x**k), k * Log(x)))
def log_of_power() -> None:
    """The logarithm of a power."""
    derive(Eq(Log(x**k), k * Log(x)), by=log_is(k * Log(x), x**k, real_power_of_integer(x, k)))


@lemma(x, a, b, given=[x > 0, Eq(b, a + 1)], shows=Eq(real_power(x, b), x * real_power(x, a)))
def one_more_factor() -> None:
    """Adding 1 to the exponent."""
    derive(Eq(b * Log(x), a * Log(x) + Log(x)))
    parts = [exp_of_sum(a * Log(x), Log(x)), exp_of_log(x)]
    derive(Eq(real_power(x, b), x * real_power(x, a)), by=parts)


@lemma(x, given=x > 0, shows=Eq(log2(x / 2), log2(x) - 1))
def log2_of_half() -> None:
    """Halving lowers log₂ by 1."""
    derive(Eq(log2(x / 2), log2(x) - 1), by=log_of_product(x / 2, 2))


@lemma(x, k, given=[x > 0, k >= 0, x <= two_to(k)], shows=log2(x) <= k)
def log2_at_most() -> None:
    """A bound on log₂."""
    know(two_to_is_power(k), log_of_power(2, k))
    derive(log2(x) <= k, by=log_monotone(x, 2**k) * (1 / Log(2)))


_depth = floor(log2(x))


@lemma(x, given=x >= 1, shows=And(_depth >= 0, two_to(_depth) <= x, x < 2 * two_to(_depth)))
def between_powers_of_two() -> None:
    """A number lies between two powers of two."""
    derive(Log(x) >= 0, by=[log_monotone(1, x), log_is(0, 1, exp_of_zero)])
    derive(_depth > -1, by=derive(log2(x) >= 0))
    know(two_to_is_power(_depth), real_power_of_integer(2, _depth), exp_of_log(x))
    derive(_depth * Log(2) <= Log(x), by=derive(_depth <= log2(x)) * Log(2))
    know(exp_monotone(_depth * Log(2), Log(x)))
    above = derive(log2(x) < _depth + 1) * derive(Log(2) > 0)
    derive(Log(x) < _depth * Log(2) + Log(2), by=above)
    doubled = [exp_of_sum(_depth * Log(2), Log(2)), exp_of_log(2)]
    derive(x < 2 * 2**_depth, by=[exp_increases(Log(x), _depth * Log(2) + Log(2)), *doubled])


@lemma(x, a, b, given=[x >= 1, a <= b], shows=real_power(x, a) <= real_power(x, b))
def larger_exponent() -> None:
    """A larger exponent."""
    logarithm = derive(Log(x) >= 0, by=[log_monotone(1, x), log_is(0, 1, exp_of_zero)])
    know(exp_monotone(a * Log(x), b * Log(x), derive(a <= b) * logarithm))


@lemma(x, given=x > 0, shows=Eq(Log(1 / x), -Log(x)))
def log_of_inverse() -> None:
    """The logarithm of a reciprocal."""
    derive(Eq(Log(x * (1 / x)), Log(1)), by=derive(Eq(x / x, 1)))
    know(log_of_product(x, 1 / x), log_is(0, 1, exp_of_zero))
