"""Printing only the digits that are known."""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction


def decimal(value: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> str:
    context = Context(prec=digits, rounding=rounding, Emax=10**9, Emin=-(10**9))
    rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(
        context
    )
    return f"{rounded:f}" if -7 < rounded.adjusted() < digits else f"{rounded:e}"


def outward(enclosure: tuple[Fraction, Fraction | None], digits: int) -> tuple[str, str | None]:
    """Decimals that still hold the value between them."""
    low, high = enclosure
    return decimal(low, digits, ROUND_FLOOR), None if high is None else decimal(
        high, digits, ROUND_CEILING
    )


def known_digits(enclosure: tuple[Fraction, Fraction | None], digits: int) -> str:
    """The value, rounded to the most digits at which both ends agree; or else the bracket."""
    low, high = enclosure
    for count in range(digits, min(digits, 6) - 1, -1):
        if high is not None and (shown := decimal(low, count)) == decimal(high, count):
            return shown
    ends = outward(enclosure, 6)
    return f"at least {ends[0]}" if ends[1] is None else f"between {ends[0]} and {ends[1]}"
