"""A Rocq file of proofs, as it is written: each term and each lemma is named once."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import lru_cache

from ..logic import terms
from ..logic.substitution import substitute, unfold
from ..logic.terms import INTEGER, Abbreviation, Lambda, Number, Term, Variable
from .syntax import ATOM, BINDER, Syntax, Written, integrality, type_of


class CannotExport(Exception):
    """The exporter has no Rocq proof for a step. That says nothing of the claim."""


class Script(Syntax):
    """The `lines` of one file. It knows all that `earlier`, which it imports, has named.

    `names` has the abbreviations that the statements define. Any other compound term gets a
    definition over its free variables, which keeps a file about as long as its certificate.
    """

    def __init__(self, names: Mapping[Term, str], earlier: Script | None = None) -> None:
        self.names, self.lines = names, list[str]()
        self.known: dict[Hashable, str] = dict(earlier.known) if earlier else {}
        self.numbers: dict[Term, int] = dict(earlier.numbers) if earlier else {}
        self.constants: dict[Term, str] = {}  # variables that stand for an instance's arrays

    def binding(self, variables: Iterable[Variable]) -> Syntax:
        return self

    def name(self, term: Term) -> str:
        if isinstance(term, Abbreviation):
            return f"Definitions.{self.names[term]}" if term in self.names else self.at(term.first)
        return self.constants.get(term) or f"_v{self.number(term)}"

    def number(self, term: Term) -> int:
        """A number of the term's own, for the names of variables and assumptions."""
        return self.numbers.setdefault(term, len(self.numbers))

    def parameters(self, *mentioning: Term) -> list[Variable]:
        """The free variables of these terms, in a fixed order."""
        free = frozenset().union(*(term.free for term in mentioning)).difference(self.constants)
        return sorted(free, key=hash)

    def written(self, term: Term) -> Written:
        if not term.args or isinstance(term, terms.Add | terms.Mul | Abbreviation):
            return super().written(term)
        if all(not operand.args for operand in term.args) and isinstance(term, terms.Apply):
            return super().written(term)

        def define(name: str, binders: str) -> str:
            return f"Definition {name} {binders} : {type_of(term.sort)} := {Syntax.written(self, term)[0]}."

        return self.named(("term", unnamed(term)), [term], define), ATOM

    def named(self, key: Hashable, about: Iterable[Term], write: Callable[[str, str], str]) -> str:
        """Something over the free variables of `about`, applied to them. `write` is called only once."""
        if key not in self.known:
            parameters = self.parameters(*about)
            name = f"_n{len(self.known)}"
            self.known[key] = "(" + " ".join([name, *map(self.name, parameters)]) + ")"
            self.lines.append(write(name, self.binders(parameters)))
        return self.known[key]

    def lemma(self, statement: Term, prove: Callable[[], str]) -> str:
        """A proof of the statement, which `prove` is asked for only if there is none yet."""
        if (key := ("lemma", unnamed(statement))) not in self.known:
            proof = prove()
            stated = self.at(statement, BINDER)
            self.named(key, [statement], lambda name, binders: proved(name, binders, stated, proof))
        return self.known[key]

    def with_integrality(self, variables: Iterable[Variable]) -> tuple[str, str]:
        """Binders for the variables, each with the proof that it is an integer; and those as arguments."""
        binders, arguments = [], []
        for variable in variables:
            name = self.name(variable)
            premise = integrality(name, variable.sort)
            binders += [self.binders([variable]), *[f"(_i{name} : {premise})"] * bool(premise)]
            arguments += [name, *[f"_i{name}"] * bool(premise)]
        return " ".join(binders), " ".join(arguments)

    def is_integer(self, term: Term) -> str:
        """The proof that a term of the integers' sort, or each entry of such a family, is an integer."""
        match term := unfold(term):
            case Number():
                return f"(integer_number ({term.value}))"
            case Variable():
                return f"_i{self.name(term)}"
            case Abbreviation(definition):
                return self.is_integer(definition)
            case Lambda():
                return f"(fun {self.with_integrality(term.variables)[0]} => {self.is_integer(term.body)})"
            case terms.Apply(family):
                pairs = zip(term.args[1:], family.sort.takes, strict=True)
                arguments = (self.argument(x, sort == INTEGER) for x, sort in pairs)
                return f"({self.is_integer(family)} {' '.join(arguments)})"
            case terms.Ceiling(operand):
                return f"(integer_ceiling {self.at(operand)})"
            case terms.Power(base, exponent):
                return f"(integer_power {self.at(exponent)} {self.is_integer(base)})"
        is_sum = isinstance(term, terms.Add)
        proof, *others = map(self.is_integer, term.args or [terms.as_term(int(not is_sum))])
        for other in others:
            proof = f"({'integer_sum' if is_sum else 'integer_product'} {proof} {other})"
        return proof

    def argument(self, term: Term, as_integer: object) -> str:
        """The term; and after it, if asked, the proof that it is an integer."""
        return f"{self.at(term)} {self.is_integer(term)}" if as_integer else self.at(term)


def proved(name: str, binders: str, statement: str, proof: str) -> str:
    """A lemma with its proof term. Rocq's kernel checks it at Qed."""
    return f"Lemma {name} {binders} : {statement}. Proof. exact_no_check ({proof}). Qed."


@lru_cache(maxsize=1 << 17)
def unnamed(term: Term) -> Term:
    """The term with standard names for its bound variables. Rocq does not tell such terms apart."""
    if not term.args or isinstance(term, Abbreviation):
        return term
    if not isinstance(term, Lambda):
        return term.with_args(map(unnamed, term.args))
    depth = _depth(term)
    names = {x: Variable(f"%{depth}.{k}", x.sort) for k, x in enumerate(term.variables)}
    return Lambda(*names.values(), unnamed(substitute(term.body, names)))


@lru_cache(maxsize=1 << 17)
def _depth(term: Term) -> int:
    inside = () if isinstance(term, Abbreviation) else term.args
    return max(map(_depth, inside), default=0) + isinstance(term, Lambda)
