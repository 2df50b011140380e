"""What to write instead, for the errors that an author's usual mistakes raise."""

import re

from ..logic.terms import Rejected

_ADVICE = {  # by a pattern in the error's message
    r"operand type\(s\) for \^": "Write a power as x**2.",
    r"operand type for abs\(\)": "Write absolute(x).",
    r"must be real number, not": "Write Sqrt, Exp and Log, not the functions of `math`.",
    r"'(Variable|Add|Mul)' object cannot be interpreted as an integer": (
        "Over a range whose end is a symbol, write summation, each or fix."
    ),
    r"'Claim' object is not callable": "Use one of its parts: the function that `proves` decorated.",
    r"^Array\(.* is not a term": "Write a dot product as u.T @ v, and a matrix product with @.",
    r"^[\[(].* is not a term": "Join several formulas with And.",
    r"no Python truth value": "Write a < b < c as And(a < b, b < c).",
    r"^0\.5 is not a term": "A square root is Sqrt(x).",
}


def described(error: BaseException) -> str:
    """The error's message, after its kind unless the checker raised it, and with any advice."""
    kind = "" if isinstance(error, Rejected) else f"{type(error).__name__}: "
    advice = (words for pattern, words in _ADVICE.items() if re.search(pattern, str(error)))
    return "\n".join([f"{kind}{error}", *advice])
