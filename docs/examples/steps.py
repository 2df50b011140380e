"""One small proof with each kind of step."""

from verify.authoring import *

x, y, a, b = (real(name) for name in "xyab")
i, k, n = integer("i"), integer("k"), integer("n")
v = array("v", n)
claim = Claim("steps", "Small proofs")


@lemma(x, y, shows=2 * x * y <= x**2 + y**2)
def two_squares():
    """A product is below the mean of the squares."""
    have((x - y) ** 2 >= 0)


@claim.proves("With a lemma", shows=4 * a * b <= a**2 + 4 * b**2)
def with_a_lemma():
    have(4 * a * b <= a**2 + 4 * b**2, by=two_squares(a, 2 * b))


@claim.proves("By cases", shows=x * absolute(x) <= x**2)
def in_two_cases():
    with suppose(x >= 0) as nonnegative:
        have(x * absolute(x) <= x**2)
    with suppose(x < 0) as negative:
        have(x * absolute(x) <= x**2)
    by_cases(nonnegative, negative)


@claim.proves("Entry by entry", given=[n >= 1, v >= 0, v <= 1], shows=squared_norm(v) <= total(v))
def entry_by_entry():
    with fix(i, n) as every:
        have(v[i] ** 2 <= v[i])
    have(squared_norm(v) <= total(v), by=every)


def bernoulli(k):
    return (1 + x) ** k >= 1 + k * x


@claim.proves("By induction", given=[n >= 0, x >= -1], shows=bernoulli(n))
def by_induction():
    with induction(k, bernoulli(k)) as always:
        have(bernoulli(k + 1))
    have(bernoulli(n), by=always(n))
