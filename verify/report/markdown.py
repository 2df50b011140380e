"""Templates, for Markdown and for plain text. Every value that they show stays text."""

import re
from functools import cache

import jinja2
from markupsafe import Markup

from ..errors import printable, printable_lines
from ..logic.terms import Term
from ..notation.printer import latex
from ..numerics.formatting import readable
from . import instance_views, statement_views, views
from .wrapping import pieces

SIGNATURE = "<!-- Written by verify. To change a page, change its claim and run verify again. -->"
INLINE, DISPLAYED = 42, 62  # letters across a cell of a table, and across a page


def escape(value: object) -> Markup:
    """A formula as inline mathematics, and anything else as text that Markdown leaves alone."""
    if isinstance(value, Markup):
        return value
    if isinstance(value, Term | views.Formula):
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


@cache
def _environment(markdown: bool) -> jinja2.Environment:
    as_text = escape if markdown else _plain
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,  # so that a macro's output is Markup, and is not escaped again
        finalize=as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "markdown": markdown,
        "listing": lambda items: Markup(", ").join(map(as_text, items)),
        "views": views,
        "stating": statement_views,
        "instances": instance_views,
    }
    environment.filters |= {"mermaid": mermaid, "shown": views.shown, "readable": readable}
    if markdown:
        environment.filters["display"] = _displayed
        environment.filters["target"] = Markup  # a link's, which is made of safe letters
        environment.filters["strong"] = lambda value: Markup(f"**{escape(value)}**")
        environment.filters["verbatim"] = verbatim
    else:
        environment.filters |= {
            "display": lambda term: f"    {term}",
            "strong": _plain,
            "target": _plain,
        }
        environment.filters["verbatim"] = lambda value: Markup(printable_lines(value))
    return environment


def render(template: str, *, markdown: bool = True, **values: object) -> str:
    """The template of this name, filled in, as Markdown or as plain text."""
    text = _environment(markdown).get_template(f"{template}.j2").render(values)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def page(template: str, /, **values: object) -> bytes:
    """The same as a Markdown file."""
    return f"{SIGNATURE}\n\n{render(template, markdown=True, **values)}\n".encode()
