"""From a conjecture as people type it, or as we print it, to Python's syntax."""

import re

from ..notation.letters import GREEK

IMPLIED = "@"  # stands for the * that a product such as 2K1 leaves out
_SIGNS = {"≤": "<=", "≥": ">=", "⪯": "<=", "⪰": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*"}
_SIGNS |= {"^": "**", '"': ""} | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))
_NAMES = {letter: name for name, letter in GREEK.items()} | {"λ": "lam"}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_NUMBER = r"(?>(?:[0-9]|\.[0-9])[0-9.]*(?:[eE][-+]?[0-9]+)?)"
_GREEK = f"[{''.join(_NAMES)}](?>_?[0-9]*)"
_FACTOR = rf"(?!(?:and|or|then)\b)(?=[A-Za-z(√{''.join(_NAMES)}])"


def in_python(text: str) -> str:
    """The text with ASCII signs and names, with == for an equation's =, and with products marked."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: "**" + power[0].translate(_RAISED), text)
    text = " ".join(text.translate(str.maketrans(_SIGNS)).split())
    text = re.sub(r"^If\b", "if", text)
    text = re.sub(rf"((?<![\w.]){_NUMBER}|\)|{_GREEK}) ?{_FACTOR}", rf"\1{IMPLIED}", text)
    text = re.sub(rf"(?<=[0-9])(?=K)|(?<=\w)(?=[√{''.join(_NAMES)}])", IMPLIED, text)
    text = re.sub(r"\blambda(?![a-z])", "lam", text.translate(str.maketrans(_NAMES)))  # a keyword
    text = re.sub(rf"√({_NUMBER}|\w+(?:\([^()]*\))?)(?![\w(])", r"sqrt(\1)", text).replace(
        "√(", "sqrt("
    )
    return re.sub(
        r"(, ?(?:C|loss|bias) ?=(?=[^()]*(?:\([^()]*\)[^()]*)*\)))|(?<![<>=!])=(?![<>=])",
        lambda x: x[1] or "==",
        text,
    )
