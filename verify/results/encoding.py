"""Terms and notes as JSON data, and back. Reading executes nothing, and builds only known classes."""

from dataclasses import fields, is_dataclass
from typing import Any

from ..logic.certificate import FORMAT, read_terms
from ..logic.terms import Abbreviation, Family, Number, Term, Variable
from ..notation.lines import Line
from ..notation.shorthands import Shorthand
from . import exhibits, notes

Json = Any
_CLASSES = {
    kind.__name__: kind
    for kind in (Line, Shorthand, *vars(exhibits).values(), *vars(notes).values())
    if isinstance(kind, type) and is_dataclass(kind)
}


class TermTable:
    """The "terms" of a certificate, in which each term is written once."""

    def __init__(self) -> None:
        self.positions: dict[Term, int] = {}
        self.nodes: list[Json] = []

    def position(self, term: Term) -> int:
        """Where the term stands. It is added, after its operands, if it is new."""
        if term not in self.positions:
            label = [str(term.value)] if isinstance(term, Number) else list(term.label)
            if isinstance(term, Variable) and isinstance(term.sort, Family):
                label[1] = [list(term.sort.takes), term.sort.gives]
            tag = "Word" if isinstance(term, Abbreviation) else type(term).__name__
            self.nodes.append([tag, *label, *map(self.position, term.args)])
            self.positions[term] = len(self.nodes) - 1
        return self.positions[term]


def encoded(content: notes.Notes | notes.ReportNotes) -> Json:
    """Notes as JSON data. A function is left out, and a value of an unknown kind becomes text."""
    table = TermTable()

    def encode(item: object) -> Json:
        if isinstance(item, Term):
            return {"term": table.position(item)}
        if type(item).__name__ in _CLASSES:
            kept = ((each.name, getattr(item, each.name)) for each in fields(item))  # type: ignore[arg-type]
            return {type(item).__name__: {name: encode(x) for name, x in kept if not callable(x)}}
        if isinstance(item, dict):
            return {"pairs": encode(list(item.items()))}
        if isinstance(item, list | tuple):
            return list(map(encode, item))
        return item if isinstance(item, str | int | float | None) else str(item)

    return {"format": FORMAT, "notes": encode(content), "terms": table.nodes}


def decoded(saved: Json) -> Any:
    """The notes that `encoded` wrote."""
    terms = read_terms(saved["terms"])

    def decode(item: Json) -> object:
        if not isinstance(item, dict):
            return list(map(decode, item)) if isinstance(item, list) else item
        ((kind, content),) = item.items()
        if kind == "term":
            return terms[content]
        if kind == "pairs":
            return {key: decode(value) for key, value in content}
        return _CLASSES[kind](**{name: decode(value) for name, value in content.items()})

    return decode(saved["notes"])
