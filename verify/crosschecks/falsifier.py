"""The search for counterexamples, among small exact instances drawn at random."""

from contextlib import suppress
from dataclasses import dataclass
from random import Random

from ..logic.terms import Rejected
from ..tactics.statement import Statement
from .draws import Choose, Draws, at_random, simplest
from .instances import Example, Instance, Unmet, Values
from .shrinking import shrunk


@dataclass
class Attack:
    """`held` counts the distinct instances that met the hypotheses and the conclusion."""

    held: int = 0
    unclear: int = 0  # the two sides are irrational and too close to tell apart, or undefined
    instance: Instance | None = None  # the first that met the hypotheses
    counterexample: Instance | None = None


def completed(statement: Statement, example: Example) -> Instance:
    """The example, with the simplest choice for anything that it leaves open. Raises Unmet."""
    return Instance(statement, Draws(simplest).sized_for(statement), example)


def drawn(statement: Statement, choose: Choose) -> Instance | None:
    """An instance made by these choices; None if it misses the hypotheses."""
    source = Draws(choose).sized_for(statement)
    with suppress(Unmet):
        instance = Instance(statement, source)
        _ = instance.holds  # draws what only the conclusion mentions
        source.choose = simplest
        return instance
    return None


def attack(statement: Statement, seed: int, draws: int) -> Attack:
    """Try this many instances, the simplest first, and shrink the first counterexample."""
    result, random, seen = Attack(), Random(seed), set()
    for trial in range(draws if statement.variables else 1):
        instance = drawn(statement, at_random(random) if trial else simplest)
        if instance is None or (key := tuple(instance.cells.items())) in seen:
            continue
        seen.add(key)
        result.instance = result.instance or instance
        if instance.holds is False:
            result.counterexample = _smallest(instance)
            break
        result.held += instance.holds is True
        result.unclear += instance.holds is None
    return result


def refuted(statement: Statement, seed: int, draws: int) -> Attack:
    """An attack; and if that finds nothing, the semidefinite program's own guesses."""
    from ..search.counterexamples import guesses

    result = attack(statement, seed, draws)
    with suppress(Rejected):  # as when the statement is too large to expand
        for example in () if result.counterexample else guesses(statement):
            with suppress(Unmet):
                if (instance := completed(statement, example)).holds is False:
                    result.counterexample = _smallest(instance)
                    break
    return result


def _smallest(counterexample: Instance) -> Instance:
    statement, found = counterexample.statement, [counterexample]

    def refutes(values: Values) -> bool:
        with suppress(Unmet):
            if (instance := completed(statement, values)).holds is False:
                found.append(instance)
                return True
        return False

    shrunk(statement, counterexample.values(with_solved=False), refutes)
    return found[-1]
