"""The lines of a proof as they are shown. Without a `page` they have no numbers and no links."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from markupsafe import Markup

from ..logic.terms import Term
from ..notation.lines import Line
from .markdown import MARKDOWN, Medium, escape
from .statement_views import StatementView
from .views import counted, in_a_chain

if TYPE_CHECKING:
    from .context import Link, PageContext


def link(to: Link, page: PageContext) -> Markup:
    """A link from this page."""
    return Markup(f"[{escape(to.words)}]({page.root}{to.target})")


def line(medium: Medium, view: StatementView, step: Line, formula: Term) -> Markup:
    """The step's formula, or the words with which it opens a block."""
    short = view.short(formula)
    if not step.opens:
        return medium.text(in_a_chain(step, short) if step.continues or step.descends else short)
    before, named, after = step.opens.partition("{}")
    words = [before, medium.listing(step.variables if named else ()), after]
    return medium.listing([*words, *[" ", short] * bool(formula.args), ":"], between="")


def reasons(medium: Medium, view: StatementView, step: Line, page: PageContext | None) -> Markup:
    """The step's weight and what it uses, to follow its formula."""
    found = page.reasons(step) if page else step.reasons
    shown = [link(each, page) if page and not isinstance(each, str) else each for each in found]
    if step.weight is not None:
        shown.insert(0, Markup(f"times {medium.text(view.short(step.weight))}"))
    form = " — {}" if page else " ({})" if medium is MARKDOWN else "    ({})"
    return Markup(form.format(medium.listing(shown, between="; ")) if shown else "")


def lines(
    medium: Medium, view: StatementView, proof: Iterable[Line], page: PageContext | None = None
) -> Markup:
    """A list with an item for each step, indented by its block."""
    items = (
        f"{'  ' * step.depth}{medium.bullet}{f'**{number}.** ' if page and number else ''}"
        f"{line(medium, view, step, step.formula)}{reasons(medium, view, step, page)}\n"
        for number, step in counted(proof)
    )
    return Markup("".join(items))
