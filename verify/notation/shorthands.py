"""Short names, such as q₁, that a page puts in place of longer terms. They are only shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..logic.substitution import call
from ..logic.terms import FORMULA, Abbreviation, Lambda, Term, Variable
from .arrays import Operand, received, symbol_name, term_of
from .legibility import hidden_sizes
from .structure import is_abbreviated
from .whole_arrays import is_whole_array


@dataclass(frozen=True, eq=False)
class Shorthand:
    """`name` is a variable that stands for the `meaning`: a number, or an array of these `sizes`."""

    name: Variable
    meaning: Term
    sizes: Sequence[Term] = ()

    @cached_property
    def indices(self) -> tuple[Variable, ...]:
        return self.meaning.variables if isinstance(self.meaning, Lambda) else ()

    @cached_property
    def entry(self) -> Term:
        """The meaning; for an array, at its own indices."""
        return self.meaning.args[-1] if self.indices else self.meaning

    @property
    def shown(self) -> tuple[Term, Term]:
        """The name and the meaning, with as few indices as can be printed."""
        for cut in range(len(self.indices)):
            if is_whole_array(self.entry, rest := self.indices[cut:]):
                return Lambda(*rest, call(self.name, *self.indices)), Lambda(*rest, self.entry)
        return call(self.name, *self.indices) if self.indices else self.name, self.entry


def shorthand(name: str, meaning: Operand) -> Shorthand:
    """A name for a term or an array. Pages define it where it first appears.

    >>> from verify.authoring import real
    >>> x = real("x")
    >>> shortened((x + 1) ** 2 >= 0, [shorthand("u", x + 1)])
    u² ≥ 0
    """
    term = term_of(meaning)
    return Shorthand(
        Variable(symbol_name(name), term.sort), term, getattr(received(meaning), "shape", ())
    )


def shortened(term: Term, shorthands: Sequence[Shorthand]) -> Term:
    """The term with each shorthand put in wherever its meaning stands, the outermost first."""
    if not shorthands or isinstance(term, Abbreviation):
        return term
    kind = type(term.args[-1] if isinstance(term, Lambda) else term)
    alike = (x for x in shorthands if type(x.entry) is kind or not x.entry.args)
    for each in alike if term.sort != FORMULA else ():
        cut = len(each.indices) - len(term.args[:-1]) * isinstance(term, Lambda)
        rest = each.indices[cut:]
        at = dict[Term, Term | None]((x, None) for x in each.indices[:cut])
        pattern = Lambda(*rest, each.entry) if rest else each.entry
        if cut >= 0 and _matches(pattern, term, at, {}) and None not in at.values():
            indices = [shortened(index, shorthands) for index in at.values() if index is not None]
            entry = (
                call(each.name, *indices, *term.args[: len(rest)]) if each.indices else each.name
            )
            return Lambda(*term.args[:-1], entry) if rest else entry
    if is_abbreviated(term) and (sizes := hidden_sizes(term)):  # which a name must not change
        shorthands = [
            x for x in shorthands if not x.sizes or x.sizes[-1] in sizes or not _is_operand(x, term)
        ]
    if isinstance(term, Lambda):
        bound = {variable.name for variable in term.variables}
        visible = [x for x in shorthands if not bound & {v.name for v in (x.name, *x.meaning.free)}]
        return Lambda(*term.variables, shortened(term.body, visible))
    return term.with_args(shortened(x, shorthands) for x in term.args) if term.args else term


def _is_operand(shorthand: Shorthand, use: Term) -> bool:
    arrays = (x for x in use.args[1:] if isinstance(x, Lambda))
    return any(
        _matches(shorthand.entry, x.body, dict.fromkeys(shorthand.indices), {}) for x in arrays
    )


def _matches(
    pattern: Term, term: Term, at: dict[Term, Term | None], bound: dict[Term, Term]
) -> bool:
    """Is the term the pattern, up to bound names, at some values of the indices? It fills in `at`."""
    if pattern in bound:
        return bound[pattern] == term
    if pattern in at:
        is_free = term.sort == pattern.sort and term.free.isdisjoint(bound.values())
        at[pattern] = term if at[pattern] is None else at[pattern]
        return is_free and at[pattern] == term
    if not pattern.args or isinstance(pattern, Abbreviation):
        return pattern == term and term not in bound.values()
    if type(pattern) is not type(term) or len(pattern.args) != len(term.args):
        return False
    if isinstance(pattern, Lambda):
        inner = bound | dict(zip(pattern.variables, term.args, strict=False))
        return _matches(pattern.body, term.args[-1], at, inner)
    return all(_matches(*pair, at, bound) for pair in zip(pattern.args, term.args, strict=True))
