"""Templates, in which every value is escaped unless it is already Markdown."""

import re
from functools import cache
from typing import Any

import jinja2

from ..logic.terms import Term
from ..notation.printer import latex, text

SIGNATURE = "<!-- Written by verify. Edits here are lost at the next run. -->"
OPENING, CLOSING = r"\\left\(|\\begin|[({]", r"\\right\)|\\end|[)}]"
BREAKS = r"\\(?:le|ge|lt|gt|Rightarrow) |\\mathrm\{and\}|[=+]"
TRAILING_SPACE = r"(\\? )+$"
PIECE = 130  # characters of LaTeX, about half a line
SHOWN = {"proved": "PASS", "refuted": "FAIL"}


class Markdown(str):
    """Text that needs no escaping."""


def shown(verdict: str) -> str:
    return SHOWN.get(verdict, verdict)


def escape(value: Any) -> str:
    """A term as inline mathematics, and anything else as text that stays text."""
    if isinstance(value, Markdown):
        return value
    if isinstance(value, Term):
        return inline(latex(value))
    flat = re.sub(r"\s+", " ", str(value))
    return re.sub(r"[\\`*_\[\]<>|$&#~]|:(?=//)|(?<=www)\.|@|^[-+=](?= |$)", r"\\\g<0>", flat)


def inline(formula: str) -> Markdown:
    """A long formula comes in pieces, cut at its outermost signs, so that a browser can wrap it."""
    pieces, depth = [""], 0
    for token in re.split(f"({OPENING}|{CLOSING}|{BREAKS})", formula):
        if depth == 0 and len(pieces[-1]) > PIECE and re.fullmatch(BREAKS, token):
            pieces.append("{}")
        depth += bool(re.fullmatch(OPENING, token)) - bool(re.fullmatch(CLOSING, token))
        pieces[-1] += token
    return Markdown(" ".join(f"$`{re.sub(TRAILING_SPACE, '', piece)}`$" for piece in pieces))


def display(term: Term) -> Markdown:
    return Markdown(f"```math\n{latex(term)}\n```")


def verbatim(value: Any) -> Markdown:
    """A code block that nothing in the text can close."""
    content = text(value) if isinstance(value, Term) else str(value)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return Markdown(f"{fence}text\n{content}\n{fence}")


def mermaid(label: str) -> Markdown:
    return Markdown(re.sub(r"[^\w ,.+'-]", lambda mark: f"#{ord(mark[0])};", label))


@cache
def _environment(is_markdown: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        finalize=escape if is_markdown else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "display": display,
        "verbatim": verbatim,
        "mermaid": mermaid,
        "shown": shown,
        "raw": Markdown,
    }
    return environment


def render(template: str, **values: Any) -> Markdown:
    page = _environment(template.endswith(".md")).get_template(f"{template}.j2").render(values)
    return Markdown(re.sub(r"\n{3,}", "\n\n", page).strip())


def page(template: str, **values: Any) -> bytes:
    return f"{SIGNATURE}\n\n{render(template + '.md', **values)}\n".encode()
