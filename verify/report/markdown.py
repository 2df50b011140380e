"""Markdown and plain text. Every value that is shown in either stays text."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from markupsafe import Markup

from ..errors import printable, printable_lines
from ..logic.terms import Term
from ..notation.printer import latex
from .views import Formula
from .wrapping import pieces

INLINE, DISPLAYED = 42, 62  # letters across a cell of a table, and across a page


def escape(value: object) -> Markup:
    """A formula as inline mathematics, and anything else as text that Markdown leaves alone."""
    if isinstance(value, Markup):
        return value
    if isinstance(value, Term | Formula):
        return _inline(latex(value) if isinstance(value, Term) else value.latex)
    flat = re.sub(" +", " ", printable(value))
    return Markup(
        re.sub(r"[\\`*_\[\]<>|$&#~]|:(?=//)|(?<=www)\.|@|^[-+=](?= |$)", r"\\\g<0>", flat)
    )


def _plain(value: object) -> Markup:
    return value if isinstance(value, Markup) else Markup(printable(value))


def _inline(formula: str) -> Markup:
    return Markup(" ".join(f"$`{piece}`$" for piece in pieces(formula, INLINE)))


def _displayed(term: Term) -> Markup:
    first, *others = pieces(latex(term), DISPLAYED)
    lines = "\\cr ".join([first, *others])
    return Markup(
        "\n```math\n"
        + (rf"\begin{{gathered}}{lines}\end{{gathered}}" if others else first)
        + "\n```\n"
    )


def verbatim(value: object) -> Markup:
    """A code block that nothing in the text can close."""
    content = printable_lines(value)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return Markup(f"{fence}text\n{content}\n{fence}")


def mermaid(label: str) -> Markup:
    """A label or a key, with Mermaid's own escapes."""
    return Markup(re.sub(r"[^\w ,.+'-]", lambda mark: f"#{ord(mark[0])};", printable(label)))


class Medium(NamedTuple):
    """How each kind of thing is written. What is `Markup` is written already, and is left as it is."""

    text: Callable[[object], Markup]
    strong: Callable[[object], Markup]
    verbatim: Callable[[object], Markup]
    display: Callable[[Term], object]
    target: Callable[[str], Markup]  # a link's, which is made of safe letters
    bullet: str

    def listing(self, items: Iterable[object], between: str = ", ") -> Markup:
        """The items in one line."""
        return Markup(between).join(map(self.text, items))


MARKDOWN = Medium(escape, lambda x: Markup(f"**{escape(x)}**"), verbatim, _displayed, Markup, "- ")
PLAIN = Medium(_plain, _plain, lambda x: Markup(printable_lines(x)), "    {}".format, _plain, "  ")


def tidied(text: str) -> str:
    """With no more than one empty line in a row, and none at either end."""
    return re.sub(r"\n{3,}", "\n\n", text).strip()
