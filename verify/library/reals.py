"""Order, division, roots, powers and rounding."""

from ..logic import axioms
from ..logic.terms import FALSE, And, Ceiling, Max, Sqrt
from ..notation.abbreviations import Eq, Min, absolute, for_all, two_to
from ..notation.arrays import Definition, integer, real
from ..tactics.facts import Fact, Hypothesis
from ..tactics.lemma import lemma
from ..tactics.steps import by_cases, derive, induction, know, suppose

c, x, y, z = map(real, "cxyz")
j, k = map(integer, "jk")
square = Fact(axioms.square, ("a square is nonnegative",))
next_power = Fact(axioms.next_power)
exp_of_sum, exp_tangent = Fact(axioms.exp_of_sum), Fact(axioms.exp_tangent)


@lemma(x, y, z, given=[x <= z, y <= z], shows=Max(x, y) <= z)
def max_below() -> None:
    """A maximum is below a common bound."""
    with suppose(x <= y) as second:
        derive(Max(x, y) <= z, by=Fact(axioms.maximum)(x, y))
    with suppose(y <= x) as first:
        derive(Max(x, y) <= z, by=Fact(axioms.maximum)(y, x))
    by_cases(first, second)


@lemma(x, given=x >= 0, shows=Eq(absolute(x), x))
def absolute_of_nonnegative() -> None:
    """|x| = x when x ≥ 0."""
    derive(Eq(absolute(x), x), by=max_below(x, -x, x))


@lemma(k, shows=Eq(Ceiling(k), k))
def ceiling_of_integer() -> None:
    """Rounding an integer."""
    derive(Ceiling(k) < k + 1)
    derive(Eq(Ceiling(k), k))


@lemma(x, y, given=[y >= 0, x**2 <= y**2], shows=x <= y)
def from_squares() -> None:
    """Comparing squares."""
    with suppose(y < x) as case:
        derive(FALSE, by=case.given * derive(x + y > 0))


@lemma(k, given=k >= 0, shows=And(Eq(Ceiling(2**k), 2**k), two_to(k) >= 1))
def two_to_is_power() -> None:
    """2ᵏ is a positive integer."""
    claim = Eq(two_to(j), 2**j)
    derive(Eq(two_to(0), 1), by=ceiling_of_integer(1))
    with induction(j, claim) as every:
        doubled = derive(Eq(2 ** (j + 1), 2 * two_to(j)), by=next_power(2, j))
        derive(Eq(two_to(j + 1), 2 ** (j + 1)), by=[doubled, ceiling_of_integer(2 * two_to(j))])
    derive(Eq(two_to(k), 2**k), by=every(k))
    derive(two_to(k) > 0)


@lemma(k, given=k >= 0, shows=And(Eq(two_to(k + 1), 2 * two_to(k)), two_to(k) >= 1))
def two_to_doubles() -> None:
    """2ᵏ doubles."""
    both = [two_to_is_power(k), two_to_is_power(k + 1), next_power(2, k)]
    derive(And(Eq(two_to(k + 1), 2 * two_to(k)), two_to(k) >= 1), by=both)


@lemma(x, y, given=[x >= 0, x <= y], shows=Sqrt(x) <= Sqrt(y))
def root_monotone() -> None:
    """The root increases."""
    know(from_squares(Sqrt(x), Sqrt(y)))


@lemma(x, y, given=[x >= 0, y >= 0], shows=Eq(Sqrt(x * y), Sqrt(x) * Sqrt(y)))
def root_of_product() -> None:
    """The root of a product."""
    derive(Eq(Sqrt(x * y) ** 2, (Sqrt(x) * Sqrt(y)) ** 2))
    know(from_squares(Sqrt(x * y), Sqrt(x) * Sqrt(y)), from_squares(Sqrt(x) * Sqrt(y), Sqrt(x * y)))


_at_every_c = Hypothesis(for_all([c], 2 * c * x <= c**2 * y + z))


@lemma(x, y, z, given=[y > 0, _at_every_c], shows=x**2 <= y * z)
def discriminant() -> None:
    """The best choice of c."""
    derive(x**2 <= y * z, by=_at_every_c(x / y) * y)


@lemma(x, y, k, given=[x >= 0, x <= y, k >= 0], shows=x**k <= y**k)
def power_monotone() -> None:
    """A whole power increases with its base."""
    with induction(j, x**j <= y**j) as every:
        products = [every.given * x, derive(x <= y) * y**j]
        derive(x ** (j + 1) <= y ** (j + 1), by=[*products, next_power(x, j), next_power(y, j)])
    know(every(k))


@lemma(x, y, k, given=k >= 0, shows=Eq((x * y) ** k, x**k * y**k))
def power_of_product() -> None:
    """A whole power of a product."""
    with induction(j, Eq((x * y) ** j, x**j * y**j)) as every:
        steps = [next_power(base, j) for base in (x * y, x, y)]
        derive(
            Eq((x * y) ** (j + 1), x ** (j + 1) * y ** (j + 1)), by=[*steps, every.given * (x * y)]
        )
    know(every(k))


@lemma(x, y, k, given=[x >= 0, y >= 0, k >= 0], shows=y**k * (y + (k + 1) * (x - y)) <= x * x**k)
def above_tangent() -> None:
    """A power lies above its tangents."""
    with induction(j, y**j * (y + (j + 1) * (x - y)) <= x * x**j) as every:
        spare = derive((j + 1) * y**j * (x - y) ** 2 >= 0)
        steps = [next_power(x, j) * x, next_power(y, j) * (y + (j + 2) * (x - y))]
        derive(
            y ** (j + 1) * (y + (j + 2) * (x - y)) <= x * x ** (j + 1),
            by=[every.given * x, spare, *steps],
        )
    know(every(k))


@lemma(c, x, y, given=[c > 0, c * x <= c * y], shows=x <= y)
def divided() -> None:
    """Dividing by a positive number."""
    derive(x <= y, by=derive(c * x <= c * y) * (1 / c))


@lemma(x, y, given=y <= x, shows=And(Eq(Max(x, y), x), Eq(Max(y, x), x)))
def max_is() -> None:
    """The larger of two."""
    know(Fact(axioms.maximum)(y, x))


@lemma(x, y, z, given=[y >= 0, z >= 0, _at_every_c], shows=x <= Sqrt(y) * Sqrt(z))
def below_roots() -> None:
    """The best choice of c, with roots."""
    goal = x <= Sqrt(y) * Sqrt(z)
    with suppose(y > 0) as positive:
        derive(x**2 <= (Sqrt(y) * Sqrt(z)) ** 2, by=discriminant(x, y, z))
        know(from_squares(x, Sqrt(y) * Sqrt(z)))
    with suppose(y <= 0) as zero:
        with suppose(x > 0):
            derive(
                FALSE,
                by=[
                    _at_every_c((z + 1) / x),
                    zero.given * ((z + 1) / x) ** 2,
                    derive(Eq(x / x, 1)) * (z + 1),
                ],
            )
        derive(goal)
    by_cases(positive, zero)


@lemma(x, shows=Eq(absolute(x) ** 2, x**2))
def square_of_absolute() -> None:
    """The square of |x|."""
    with suppose(x >= 0) as positive:
        derive(square_of_absolute.shows, by=max_is(x, -x)[0] * (absolute(x) + x))
    with suppose(x <= 0) as negative:
        derive(square_of_absolute.shows, by=max_is(-x, x)[1] * (absolute(x) - x))
    by_cases(positive, negative)


at_most_zero = Definition("𝟙[{1} ≤ 0]", [x], 1 - Min(1, Max(0, Ceiling(x))))


@lemma(x, given=x <= 0, shows=Eq(at_most_zero(x), 1))
def counted() -> None:
    """The indicator is 1."""
    derive(Ceiling(x) < 1)
    know(max_is(0, Ceiling(x)))
    know(max_is(-Max(0, Ceiling(x)), -1))


@lemma(x, given=x > 0, shows=Eq(at_most_zero(x), 0))
def not_counted() -> None:
    """The indicator is 0."""
    derive(Ceiling(x) > 0)
    know(max_is(-1, -Max(0, Ceiling(x))))


@lemma(x, shows=Eq((1 - 2 * at_most_zero(x)) * x, absolute(x)))
def sign_times() -> None:
    """A number times its sign."""
    with suppose(x > 0) as positive:
        derive(sign_times.shows, by=[not_counted(x) * x, max_is(x, -x)])
    with suppose(x <= 0) as negative:
        derive(sign_times.shows, by=[counted(x) * x, max_is(-x, x)])
    by_cases(positive, negative)


@lemma(x, y, given=[x >= 0, y >= 0, Eq(x**2, y**2)], shows=Eq(x, y))
def same_squares() -> None:
    """The squares are equal."""
    know(from_squares(x, y), from_squares(y, x))


@lemma(x, given=x >= 0, shows=Eq(Sqrt(x**2), x))
def root_of_square() -> None:
    """The root of a square."""
    know(same_squares(Sqrt(x**2), x))


@lemma(x, y, z, given=[x >= 0, y >= 0, z >= 0, x * y <= z**2], shows=Sqrt(x) * Sqrt(y) <= z)
def product_of_roots() -> None:
    """Squaring a product of roots."""
    derive(Eq((Sqrt(x) * Sqrt(y)) ** 2, x * y))
    know(from_squares(Sqrt(x) * Sqrt(y), z))


@lemma(x, k, given=[x >= 0, k >= 0], shows=Eq(Sqrt(x) ** (2 * k), x**k))
def power_of_square() -> None:
    """An even power of a root."""
    with induction(j, Eq(Sqrt(x) ** (2 * j), x**j)) as every:
        steps = [
            next_power(Sqrt(x), 2 * j + 1),
            next_power(Sqrt(x), 2 * j) * Sqrt(x),
            next_power(x, j),
        ]
        derive(
            Eq(Sqrt(x) ** (2 * (j + 1)), x ** (j + 1)),
            by=[*steps, every.given * x, derive(Eq(Sqrt(x) ** 2, x)) * Sqrt(x) ** (2 * j)],
        )
    know(every(k))
