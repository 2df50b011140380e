"""The checker's steps as Rocq proof terms. A step that is used again, or is long, becomes a lemma."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from ..logic.rules import Theorem
from ..logic.substitution import head_form
from ..logic.terms import FORMULA, INTEGER, Family, Term, Variable
from .equalities import NormalForms
from .script import Script, proved
from .syntax import BINDER, conjunction, integrality, projection

LONG = 1500  # characters
Sequent = tuple[Term, frozenset[Term]]


class Code(NamedTuple):
    """A proof term, and the variables that it mentions."""

    text: str
    variables: frozenset[Variable]


class Steps:
    """The steps of all the certificates. Of those that show one thing, the first stands for the rest."""

    def __init__(self, theorems: Iterable[Theorem]) -> None:
        self._first: dict[Sequent, Theorem] = {}
        for theorem in theorems:
            self._first.setdefault((theorem.formula, theorem.assumptions), theorem)
        self._places = {theorem: k for k, theorem in enumerate(self._first.values())}

    def __getitem__(self, theorem: Theorem) -> Theorem:
        return self._first[theorem.formula, theorem.assumptions]

    def premises(self, theorem: Theorem) -> list[Theorem]:
        return [self[each] for each in theorem.inputs if isinstance(each, Theorem)]

    def behind(self, theorems: Iterable[Theorem], known: Container[object] = ()) -> list[Theorem]:
        """The steps that lead to these, in order, but for what only leads to the `known` ones."""
        reached = list(dict.fromkeys(map(self.__getitem__, theorems)))
        seen = set(reached)
        for theorem in reached:
            new = (
                [x for x in dict.fromkeys(self.premises(theorem)) if x not in seen]
                if theorem not in known
                else []
            )
            reached += new
            seen.update(new)
        return sorted(reached, key=self._places.__getitem__)

    def shared(self, proofs: Sequence[Sequence[Theorem]]) -> list[Theorem]:
        """The lemmas, which are closed formulas that assume nothing open, that several proofs use."""
        uses = Counter(theorem for each in proofs for theorem in self.behind(each))
        return [
            x
            for x, k in uses.items()
            if k > 1 and not any(y.free for y in (x.formula, *x.assumptions))
        ]


def write_steps(script: Script, steps: Steps, theorems: Sequence[Theorem]) -> list[str]:
    """Prove the theorems in the script. Gives each one's lemma, applied to its `assumption`s."""
    needed, arithmetic = steps.behind(theorems, script.known), NormalForms(script)
    uses = Counter(
        x for theorem in needed if theorem not in script.known for x in steps.premises(theorem)
    )
    wanted = [steps[theorem] for theorem in theorems]
    uses.update(2 * wanted)
    codes: dict[Theorem, Code] = {}
    for theorem in needed:
        own = frozenset(script.parameters(theorem.formula, *theorem.assumptions))
        if theorem not in script.known:
            code = _inferred(theorem, [codes[x] for x in steps.premises(theorem)], arithmetic)
            is_short = uses[theorem] == 1 and len(code.text) < LONG
            if is_short or (theorem.rule == "assume" and theorem not in wanted):
                codes[theorem] = code
                continue
            _as_lemma(script, theorem, code)
        codes[theorem] = Code(script.known[theorem], own)
    return [codes[theorem].text for theorem in wanted]


def assumption(script: Script, formula: Term) -> str:
    """The name under which a formula is assumed."""
    return f"_h{script.number(formula)}"


def _as_lemma(script: Script, theorem: Theorem, code: Code) -> None:
    assumptions = sorted(theorem.assumptions, key=hash)
    parameters = script.parameters(theorem.formula, *assumptions)
    binders, arguments = script.with_integrality(parameters)
    binders += "".join(f" ({assumption(script, x)} : {script.at(x)})" for x in assumptions)
    proof = code.text
    if idle := sorted(code.variables.difference(parameters), key=hash):
        typed, values = f"{proof} : {script.at(theorem.formula)}", " ".join(map(_any_value, idle))
        proof = f"(fun {script.with_integrality(idle)[0]} => {typed}) {values}"
    stated, name = script.at(theorem.formula, BINDER), f"_n{len(script.known)}"
    script.lines.append(proved(name, binders, stated, proof))
    script.known[theorem] = (
        f"({' '.join([name, arguments, *(assumption(script, x) for x in assumptions)])})"
    )


def _any_value(variable: Variable) -> str:
    takes, gives = variable.sort if isinstance(variable.sort, Family) else ((), variable.sort)

    def constant(value: str, arity: int) -> str:
        return f"(fun {'_ ' * arity}=> {value})" if arity else value

    value = constant("True" if gives == FORMULA else "0", len(takes))
    proof = constant("(integer_number 0)", len(takes) + takes.count(INTEGER))
    return f"{value} {proof}" if gives == INTEGER else value


def _inferred(theorem: Theorem, premises: Sequence[Code], arithmetic: NormalForms) -> Code:
    script, inputs, texts = arithmetic.script, theorem.inputs, [each.text for each in premises]
    mentioned = (x.formula if isinstance(x, Theorem) else x for x in inputs)
    variables = frozenset(script.parameters(theorem.formula, *mentioned)).union(
        *(x.variables for x in premises)
    )
    match theorem.rule:
        case "assume":
            text = assumption(script, inputs[0])
        case "discharge":
            text = f"(fun {assumption(script, inputs[0])} : {script.at(inputs[0])} => {texts[0]})"
        case "modus_ponens":
            needed = head_form(inputs[0].formula).first
            text = f"({texts[0]} {arithmetic.restated(texts[1], inputs[1].formula, needed)})"
        case "generalise":
            text = f"(fun {script.with_integrality([inputs[0]])[0]} => {texts[0]})"
            variables -= {inputs[0]}
        case "specialise":
            sort = head_form(inputs[0].formula).first.first.sort
            text = f"({texts[0]} {script.argument(inputs[1], integrality('x', sort))})"
        case "conjoin":
            text = conjunction(texts)
        case "conjunct":
            parts = len(head_form(inputs[0].formula).args)
            text = projection(texts[0], int(inputs[1].value) % parts, parts)
        case "restate":
            text = arithmetic.restated(texts[0], inputs[0].formula, theorem.formula)
        case "combine":
            facts = [head_form(each.formula) for each in inputs[2::2]]
            text = arithmetic.weighted_sum(
                head_form(theorem.formula), list(zip(inputs[1::2], facts, texts, strict=True))
            )
        case axiom:
            text = f"by_{axiom}"
    return Code(text, variables)
