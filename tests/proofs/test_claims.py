"""Tests made from the claims themselves: a new claim gets them all."""

from contextlib import suppress

import pytest
from flint import ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs.contents import CLAIMS
from verify.crosschecks.falsifier import attack, completed, drawn
from verify.logic.certificate import BITS
from verify.logic.substitution import head_form
from verify.logic.terms import FALSE, And, Eq, Le, Rejected, Relation
from verify.tactics.lemma import Lemma


def parts(wanted):
    return [
        pytest.param(part, id=f"{claim.id}-{position}")
        for claim in CLAIMS
        for position, part in enumerate(claim.parts)
        if wanted(part)
    ]


@pytest.mark.parametrize("statement", parts(lambda part: part.offered_as != "refuted"))
def test_a_true_statement_holds_on_exact_instances(statement):
    """Hypothesis makes the choices. An equation between irrationals can only be too close to call."""
    truths = []

    @settings(max_examples=25)
    @given(st.data())
    def holds(data):
        if instance := drawn(
            statement, lambda options: options[data.draw(st.integers(0, len(options) - 1))]
        ):
            assert all(instance.truth(each, instance.env) for each in statement.premises)
            truths.append(instance.holds)
            assert instance.holds is not False

    with ctx.workprec(BITS):
        holds()
    assert True in truths or (truths and statement.claim.id == "best-moment")


# These need more kernels than the falsifier draws.
LARGE = {"theorem-4-trace-1", "appendix-b-labelling-2", *(f"section-5-{k}" for k in range(2, 6))}


@pytest.mark.parametrize("statement", parts(lambda part: part.offered_as == "refuted"))
def test_a_false_statement_is_refuted_unaided_unless_it_needs_many_kernels(statement, request):
    if request.node.callspec.id in LARGE:
        assert completed(statement, statement.examples[0]).holds is False
    else:
        assert attack(statement, seed=1, draws=600).counterexample.holds is False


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
        _ = Lemma(statement.given, falsified(statement.shows), statement.body).theorem


def needless(statement):
    """The hypotheses that the proof does without. Each must then really be needless."""
    for dropped in statement.given:
        weaker = Lemma(
            [x for x in statement.given if x is not dropped], statement.shows, statement.body
        )
        weaker.at_most = statement.at_most
        with suppress(Rejected):
            assert weaker.theorem.formula == weaker.formula
            assert attack(weaker, seed=0, draws=10).counterexample is None
            yield str(dropped)


# Besides sizes being positive, these are the hypotheses that a proof is known to do without.
LABELS = "∀s ∈ [2^n], ∀j ∈ [n]: y[s,j]² = 1"
NOT_NEEDED = {
    "kkt-hard-margin-3": ["α is feasible in DualOfPrimal(φ, y)"],
    "kkt-slack-3": ["(α, ξ) is feasible in DualOfSlackPrimal(φ, y, C)"],
    **{part: ["C > 0"] for part in ("lemma-3-1", *(f"kkt-slack-{k}" for k in (1, 5, 6, 7)))},
    **{f"risk-bounds-{part}": ["η > 0"] for part in (0, 1)},
    "theorem-2-2": ["K₁ ⪰ 0", "K₂ ⪰ 0"],
    **{f"lemma-2-{part}": ["K ⪰ 0"] for part in (0, 1)},
    **{
        f"{name}-0": [LABELS]
        for name in ("theorem-4", "sharp-rademacher-sum", "sharp-rademacher-subset")
    },
}


@pytest.mark.parametrize("statement", parts(lambda part: part.body and part.given))
def test_a_proof_is_rejected_without_any_one_of_its_hypotheses(statement, request):
    found = [each for each in needless(statement) if each not in ("n ≥ 1", "d ≥ 1", "m ≥ 1")]
    assert found == NOT_NEEDED.get(request.node.callspec.id, [])
