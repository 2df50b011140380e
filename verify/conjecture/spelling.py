"""From a conjecture as people type it, or as we print it, to Python's syntax."""

import re

from ..notation.letters import GREEK

SIGNS = {
    "≤": "<=",
    "≥": ">=",
    "⪯": "<=",
    "⪰": ">=",
    "−": "-",
    "·": "*",
    "×": "*",
    "^": "**",
    "√": "sqrt",
}
SIGNS |= {letter: name for name, letter in GREEK.items()} | {"λ": "lam"}
SIGNS |= dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_NUMBER = r"(?<![\w.])(?>[0-9.]+(?:[eE][-+]?[0-9]+)?)"


def in_python(text: str) -> str:
    """The text with ASCII signs, a * in each product such as 2K1, and == for an equation's =."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: "**" + power[0].translate(_RAISED), text)
    text = " ".join(text.translate(str.maketrans(SIGNS)).split())
    text = re.sub(r"\blambda\b", "lam", text)  # a keyword of Python's
    text = re.sub(rf"({_NUMBER}|\)) ?(?!(?:and|then)\b)(?=[A-Za-z(])", r"\1*", text)
    depth, pieces = 0, []
    for piece in re.split(r"([<>=!]+|[()])", text):
        depth += (piece == "(") - (piece == ")")
        pieces.append("==" if piece == "=" and depth == 0 else piece)
    return "".join(pieces)
