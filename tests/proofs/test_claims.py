"""Tests made from the claims themselves: a new claim gets them all."""

import pytest
from flint import ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs.contents import CLAIMS
from verify.crosschecks.falsifier import attack, instances
from verify.logic.certificate import BITS
from verify.logic.substitution import head_form
from verify.logic.terms import FALSE, And, Eq, Le, Rejected, Relation
from verify.tactics.facts import ProofState
from verify.tactics.lemma import Lemma
from verify.tactics.scope import Scope


def parts(wanted):
    return [
        pytest.param(part, id=f"{claim.id}-{position}")
        for claim in CLAIMS
        for position, part in enumerate(claim.parts)
        if wanted(part)
    ]


@pytest.mark.parametrize("statement", parts(lambda part: part.offered_as != "false"))
def test_a_true_statement_holds_on_exact_instances(statement):
    met = []

    @settings(max_examples=25)
    @given(st.data())
    def holds(data):
        if instance := data.draw(instances(statement)):
            met.append(instance)
            assert instance.holds is not False

    with ctx.workprec(BITS):
        holds()
    assert met or statement.examples


@pytest.mark.parametrize("statement", parts(lambda part: part.offered_as == "false"))
def test_the_falsifier_refutes_a_false_statement_unaided(statement):
    assert attack(statement, seed=1, examples=600).counterexample.holds is False


def falsified(formula):
    """A formula that cannot hold where this one does."""
    if isinstance(formula, And):
        return And(*formula.args[:-1], falsified(formula.args[-1]))
    if isinstance(relation := head_form(formula), Relation):
        left, right = relation.args
        return Eq(left, right + 1) if isinstance(relation, Eq) else Le(right + 1, left)
    return And(formula, FALSE)


@pytest.mark.parametrize("statement", parts(lambda part: part.body))
def test_a_proof_is_rejected_for_a_false_conclusion(statement):
    with pytest.raises(Rejected):
        Lemma(statement.given, falsified(statement.shows), statement.body).prove(
            ProofState(Scope())
        )


@pytest.mark.parametrize("statement", parts(lambda part: part.body and part.given))
def test_a_proof_is_rejected_without_a_hypothesis_that_it_needs(statement):
    """Any hypothesis that the proof does without must really be needless."""
    for dropped in statement.given:
        kept = [each for each in statement.given if each is not dropped]
        weaker = Lemma(kept, statement.shows, statement.body)
        weaker.at_most = statement.at_most
        try:
            weaker.prove(ProofState(Scope()))
        except Rejected:
            continue
        assert "optimality" not in dropped.name
        assert attack(weaker, seed=0, examples=10).counterexample is None
