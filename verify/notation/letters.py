"""Symbols as they are typed, as a terminal shows them, and as LaTeX spells them."""

import re

_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho
sigma tau upsilon phi chi psi omega"""
_SMALL = dict(zip(_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK = _SMALL | {name.title(): letter.upper() for name, letter in _SMALL.items()}

_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_LATEX = {
    **{GREEK[name]: f"\\{name} " for name in GREEK if name.islower() or name in _CAPITALS.split()},
    **{mark: mark for mark in "()[]+=,./!:;'*-"},
    "ᵀ": r"^\top ", "‖": r"\Vert ", "|": r"\vert ", "⌊": r"\lfloor ", "⌋": r"\rfloor ",
    "⌈": r"\lceil ", "⌉": r"\rceil ", "≤": r"\le ", "≥": r"\ge ", "<": r"\lt ", ">": r"\gt ",
    "≠": r"\ne ", "⪰": r"\succeq ", "∈": r"\in ", "⊆": r"\subseteq ", "∀": r"\forall ",
    "∃": r"\exists ", "⪯": r"\preceq ",
    "⇒": r"\Rightarrow ", "↦": r"\mapsto ", "·": r"\cdot ", "−": "-", "±": r"\pm ", "∘": r"\circ ",
    "…": r"\dots ", "ℤ": r"\mathbb Z ", "𝟏": r"\mathbf 1 ", "𝟙": r"\mathbf 1 ",
    "𝔼": r"\mathbb E ", "ℜ": r"\hat{\mathfrak R}",
    "ℓ": r"\ell ", "{": r"\lbrace ", "}": r"\rbrace ", " ": r"\ ", "₀": "_0 ", "₁": "_1 ",
    "₂": "_2 ", "₃": "_3 ", "²": "^2 ", "ₛ": "_S ", "_": r"\_", "₄": "_4 ", "₅": "_5 ", "₆": "_6 ",
    "₊": "_+ ", "×": r"\times ", "₇": "_7 ", "₈": "_8 ", "₉": "_9 ",
}  # fmt: skip
SUBSCRIPTS = str.maketrans("0123456789+", "₀₁₂₃₄₅₆₇₈₉₊")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def to_latex(text: str) -> str:
    """Plain notation as LaTeX. Whatever is not a known sign stays text, and never a command."""

    def spell(found: re.Match[str]) -> str:
        piece = found[0]
        if len(piece) == 2 and piece[0] == "_":  # the subscript of a letter, as in F_Σ
            return "_" + to_latex(piece[1]) + " "
        if piece.isascii() and piece.isalnum():
            return piece if len(piece) == 1 or piece.isdigit() else rf"\mathrm{{{piece}}}"
        return _LATEX.get(piece, piece if piece.isprintable() and not piece.isascii() else "?")

    tight = re.sub(r" ?([=≤≥<>≠⪰∈⊆⇒↦·+−,]) ?", r"\1", text)
    return re.sub(r"(?<=\b[A-Z])_[A-ZΣ]\b|[A-Za-z]+|[0-9]+|.", spell, tight, flags=re.DOTALL)
