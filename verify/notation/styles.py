"""How the pieces of a formula are set: in plain text, and in LaTeX that GitHub renders."""

import re

from .letters import SUBSCRIPTS, SUPERSCRIPTS, to_latex


class Style:
    """Plain text."""

    inline = True  # a fraction is written a/b, and so needs brackets

    def plain(self, text: str) -> str:
        return text

    def bracket(self, inside: str) -> str:
        return f"({inside})"

    def name(self, name: str) -> str:
        return re.sub(r"_([0-9+]+)('*)$", lambda at: at[1].translate(SUBSCRIPTS) + at[2], name)

    def entry(self, array: str, indices: list[str], simple: bool) -> str:
        return f"{array}[{','.join(indices)}]"

    def table(self, rows: list[list[str]]) -> str:
        return "[" + "; ".join(map(", ".join, rows)) + "]"

    def ratio(self, above: str, below: str) -> str:
        return {"1/2": "½", "1/3": "⅓", "2/3": "⅔"}.get(f"{above}/{below}", f"{above}/{below}")

    def fraction(self, above: str, below: str) -> str:
        return f"{above}/{below}"

    def times(self, side_by_side: bool) -> str:
        return "·"

    def power(self, base: str, exponent: str) -> str:
        if exponent.isascii() and exponent.isdigit():
            return base + exponent.translate(SUPERSCRIPTS)
        return f"{base}^{exponent if len(exponent) == 1 else self.bracket(exponent)}"

    def root(self, radicand: str) -> str:
        return "√" + (radicand if len(radicand) == 1 else self.bracket(radicand))

    def expectation(self, index: str, body: str) -> str:
        return f"𝔼({index})[{body}]"

    def operator(self, is_sum: bool, index: str, low: str, high: str) -> str:
        return f"{'Σ' if is_sum else 'max'}({index}={low}..{high}) "


class Latex(Style):
    """It spares braces, since GitHub stops rendering a page that has too many."""

    inline = False

    def plain(self, text: str) -> str:
        return to_latex(text)

    def bracket(self, inside: str, pair: str = "()") -> str:
        tall = r"\frac" in inside or r"\sum" in inside
        return rf"\left{pair[0]}{inside}\right{pair[1]}" if tall else pair[0] + inside + pair[1]

    def name(self, name: str) -> str:
        stem, _, subscript = name.rstrip("'").partition("_")
        primes = name[len(name.rstrip("'")) :]
        return to_latex(stem) + primes + (f"_{_group(to_latex(subscript))}" if subscript else "")

    def entry(self, array: str, indices: list[str], simple: bool) -> str:
        return f"{array if simple else f'[{array}]'}_{_group(','.join(indices))}"

    def table(self, rows: list[list[str]]) -> str:
        return r"\begin{bmatrix}" + r"\cr ".join(map("&".join, rows)) + r"\end{bmatrix}"

    def ratio(self, above: str, below: str) -> str:
        return rf"\tfrac {_group(above)}{_group(below)}"

    def fraction(self, above: str, below: str) -> str:
        return rf"\frac {_group(above)}{_group(below)}"

    def times(self, side_by_side: bool) -> str:
        return r"\," if side_by_side else r"\cdot "

    def power(self, base: str, exponent: str) -> str:
        base = f"{{{base}}}" if re.search(r"'_[^()]*$", base) else base  # a prime is raised too
        return base + "^" + _group(exponent.replace("tfrac", "frac"))

    def root(self, radicand: str) -> str:
        return rf"\sqrt {_group(radicand)}"

    def expectation(self, index: str, body: str) -> str:
        return rf"\mathbb E_{_group(index)}" + self.bracket(body, "[]")

    def operator(self, is_sum: bool, index: str, low: str, high: str) -> str:
        if is_sum:
            return rf"\sum_{{{index}={low}}}^{_group(high)}"
        return rf"\max_{{{low}\le {index}\le {high}}}"


def _group(latex: str) -> str:
    single = re.fullmatch(r"[A-Za-z0-9]|\\[A-Za-z]+", latex.strip())
    return f"{latex.strip()} " if single else f"{{{latex.strip()}}}"
