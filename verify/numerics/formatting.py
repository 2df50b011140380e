"""Numbers as text. Only digits that are known are printed."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

from flint import arb, fmpq

from .rationals import as_fraction

type Rational = Fraction | fmpq | int
Bounds = tuple[Fraction, Fraction | None]  # a lower end, and an upper one if there is one
LONGEST_FRACTION = 40  # characters


def decimal(value: Rational, digits: int, rounding: str = ROUND_HALF_EVEN) -> str:
    """The value, rounded to this many significant digits."""
    context = Context(prec=digits, rounding=rounding, Emax=10**9, Emin=-(10**9))
    ratio = context.divide(Decimal(int(value.numerator)), Decimal(int(value.denominator)))
    rounded = ratio.normalize(context)
    return f"{rounded:f}" if -7 < rounded.adjusted() < digits else f"{rounded:e}"


def as_typed(value: Rational) -> str:
    """A setting, exactly: as a short decimal if it is one, and else as a fraction."""
    short = decimal(value, 20)
    return short if Fraction(short) == as_fraction(value) else str(value)


def outward(bounds: Bounds, digits: int) -> tuple[str | None, str | None]:
    """Two decimals that still hold the value between them; None for an end that is infinite."""
    low, high = bounds
    upper = None if high is None else decimal(high, digits, ROUND_CEILING)
    return None if low == -math.inf else decimal(low, digits, ROUND_FLOOR), upper


def known_digits(value: Bounds | arb, digits: int) -> str:
    """The value, rounded to the most digits at which both ends agree; or else its two ends."""
    if isinstance(value, arb):
        if not value.is_finite():
            return "unknown"
        middle, radius = as_fraction(value), as_fraction(value.rad())
        value = middle - radius, middle + radius
    low, high = value
    most = digits
    if high is not None and high != low:  # the ends cannot agree on more digits than this
        most = min(digits, int(math.log10(int(abs(high) / (high - low)) + 1)) + 2)
    for count in range(most, min(digits, 5) - 1, -1):
        if high is not None and (shown := decimal(low, count)) == decimal(high, count):
            return shown
    lower, upper = outward(value, 6)
    if upper is None:
        return "unknown" if lower is None else f"at least {lower}"
    return f"between {lower} and {upper}"


def readable(value: Rational | arb) -> str:
    """A result: a fraction, with a decimal beside it unless it is short; or about a decimal."""
    if isinstance(value, arb):
        shown = known_digits(value, 12)
        exact = value.is_exact() and Fraction(shown) == as_fraction(value)
        return shown if exact or shown[0].isalpha() else f"about {shown}"
    if len(fraction := str(value)) > LONGEST_FRACTION:
        return f"about {decimal(value, 12)}"
    short = len(fraction) < 8 or value.denominator == 1
    return fraction if short else f"{fraction} ≈ {decimal(value, 10)}"
