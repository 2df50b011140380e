"""The templates, filled in as Markdown or as plain text."""

from functools import cache, partial

import jinja2

from ..numerics.formatting import readable
from . import instance_views, proof_lines, statement_views, views
from .markdown import MARKDOWN, PLAIN, Medium, mermaid, tidied

SIGNATURE = "<!-- Written by verify. To change a page, change its claim and run verify again. -->"


@cache
def _environment(medium: Medium) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,  # so that a macro's output is Markup, and is not escaped again
        finalize=medium.text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "markdown": medium is MARKDOWN,
        "listing": medium.listing,
        "to": proof_lines.link,
        "line": partial(proof_lines.line, medium),
        "lines": partial(proof_lines.lines, medium),
        "reasons": partial(proof_lines.reasons, medium),
        "views": views,
        "stating": statement_views,
        "instances": instance_views,
    }
    environment.filters |= {"mermaid": mermaid, "shown": views.shown, "readable": readable}
    environment.filters |= {
        x: getattr(medium, x) for x in ("strong", "verbatim", "display", "target")
    }
    return environment


def render(template: str, *, markdown: bool = True, **values: object) -> str:
    """The template of this name, filled in, as Markdown or as plain text."""
    environment = _environment(MARKDOWN if markdown else PLAIN)
    return tidied(environment.get_template(f"{template}.j2").render(values))


def page(template: str, /, **values: object) -> bytes:
    """The same as a Markdown file."""
    return f"{SIGNATURE}\n\n{render(template, markdown=True, **values)}\n".encode()
