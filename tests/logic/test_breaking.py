"""Attempts to get a falsehood accepted. VERIFY_EFFORT multiplies their number."""

import copy
import json
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import verify
from tests.helpers import EFFORT, ROOT, reference
from tests.helpers.reference import REAL_MEANINGS
from verify.conjecture.reader import read
from verify.crosschecks.falsifier import attack
from verify.logic import rules, terms
from verify.logic.certificate import replay, split_statement
from verify.logic.terms import Rejected
from verify.tactics.lemma import Lemma

PROOFS = ["lemma-1", "theorem-2", "more-kernels", "best-moment", "exponents", "optimal-value"]
COUNTEREXAMPLES = ["theorem-6", "definition-4", "lemma-3-printed-dual", "subset-factor"]
relations = st.sampled_from([terms.Le, terms.Lt, terms.Eq])


def saved(name):
    return json.loads((ROOT / f"reports/certificates/{name}.json").read_bytes())


def holds(formula, env):
    return reference.value(formula, env, REAL_MEANINGS)


@given(
    relations,
    reference.terms,
    reference.terms,
    relations,
    reference.terms,
    reference.environments(),
)
def test_a_statement_that_is_false_in_a_model_is_never_proved(
    kind, left, right, given_kind, bound, env
):
    try:
        hypothesis = given_kind(left, bound)
        hypothesis = hypothesis if holds(hypothesis, env) else terms.Not(hypothesis)
        spare = reference.value(right - left, env, REAL_MEANINGS)
    except OverflowError, ValueError:
        assume(False)
    assume(abs(spare) < 10**20)
    false = (
        kind(left, right)
        if not holds(kind(left, right), env)
        else kind(left + terms.as_term(spare + 1), right)
    )
    with pytest.raises(Rejected):
        _ = Lemma(hypothesis, false).theorem


@given(st.data(), reference.environments())
def test_every_theorem_of_a_random_derivation_is_true(data, env):
    formulas = st.builds(lambda kind, a, b: kind(a, b), relations, reference.atoms, reference.atoms)
    theorems = [rules.assume(data.draw(formulas)) for _ in range(3)]
    known = st.integers(0, 99).map(lambda k: theorems[k % len(theorems)])
    for _ in range(12):
        first, second, weight = data.draw(known), data.draw(known), data.draw(reference.atoms)
        with suppress(Rejected):
            match data.draw(st.integers(0, 4)):
                case 0:
                    step = rules.discharge(second.formula, first)
                case 1:
                    step = rules.modus_ponens(first, second)
                case 2:
                    variable = data.draw(
                        st.sampled_from([*reference.INTEGERS[:2], reference.REALS[0]])
                    )
                    step = rules.specialise(rules.generalise(variable, first), weight)
                case 3:
                    step = rules.restate(first, data.draw(formulas))
                case _:
                    gaps = [each.formula.second - each.formula.first for each in (first, second)]
                    goal = data.draw(relations)(
                        data.draw(st.integers(-1, 1)), weight * gaps[0] + gaps[1]
                    )
                    step = rules.combine(goal, weight, first, terms.Number(1), second)
            theorems.append(step)
            assert holds(step.formula, env) or not all(
                holds(each, env) for each in step.assumptions
            )


def corrupted(certificate, random):
    """One change: to a number, an operator, a reference, a rule, or an instance."""
    changed = copy.deepcopy(certificate)
    instances = [
        part[key]
        for part in changed["parts"]
        for key in ("instance", "counterexample")
        if key in part
    ]
    entries = [entry for each in instances for _, table in each["values"] for entry in table]
    node = random.choice(
        random.choice([group for group in (changed["terms"], changed["steps"], entries) if group])
    )
    swaps = {
        "Le": "Lt",
        "Lt": "Le",
        "Eq": "Le",
        "Add": "Mul",
        "Mul": "Add",
        "Sum": "Largest",
        "Exp": "Log",
    }
    place = random.randrange(len(node))
    if isinstance(node[place], int):
        node[place] += random.choice([-3, -2, -1, 1, 2])
    elif place == 0 and str(node[0])[0].isalpha():
        node[0] = swaps.get(node[0], random.choice(list(rules.RULES)))
    elif node[0] == "Variable":
        node[2] = "integer" if node[2] == "real" else "real"
    elif node[0] != "Word":
        node[place] = str(Fraction(node[place]) * random.choice([0, -1, 2]) + random.choice([0, 1]))
    return changed


@pytest.mark.parametrize("name", PROOFS + COUNTEREXAMPLES)
def test_a_corrupted_certificate_establishes_nothing_false(name, record_property):
    """A change may leave a valid proof, perhaps of something else. Then that must stand up to attack."""
    original, random, outcomes = saved(name), Random(0), Counter()
    before = {finding.statement for finding in replay(original)}
    for _ in range(25 * EFFORT):
        try:
            findings = replay(corrupted(original, random))
        except Rejected:
            outcomes["rejected"] += 1
            continue
        outcomes["still valid"] += 1
        for finding in findings:
            if (
                finding.verdict == "proved"
                and finding.statement not in before
                and not finding.premises
            ):
                _, hypotheses, conclusion = split_statement(finding.statement)
                assert attack(Lemma(hypotheses, conclusion), 0, 30).counterexample is None
    record_property("corrupted", dict(outcomes))
    assert outcomes["rejected"] > outcomes["still valid"] / 4


@pytest.mark.parametrize("name", COUNTEREXAMPLES[:3])
def test_a_counterexample_with_a_wrong_optimum_is_rejected(name):
    original = saved(name)
    for position, (variable, _) in enumerate(original["parts"][0]["counterexample"]["values"]):
        if original["terms"][variable][1][0] in "αξw":
            changed = copy.deepcopy(original)
            entry = changed["parts"][0]["counterexample"]["values"][position][1][0]
            entry[-1] = str(Fraction(entry[-1]) + Fraction(1, 10**30))
            with pytest.raises(Rejected, match="hypotheses"):
                replay(changed)


def test_no_theorem_is_vacuous():
    """Replay refuses a proof without an instance of its hypotheses, so each one has it."""
    for path in (ROOT / "reports/certificates").glob("*.json"):
        certificate = json.loads(path.read_bytes())
        assert all("instance" in part for part in certificate["parts"] if "proof" in part)
    certificate = saved("theorem-2")
    certificate["parts"][0]["instance"]["values"][0][1] = [["0"]]  # n = 0
    with pytest.raises(Rejected, match="hypotheses"):
        replay(certificate)


json_values = st.recursive(
    st.none()
    | st.integers(-5, 40)
    | st.sampled_from(["Number", "Variable", "real", "Le", "1", "assume", ""]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["statement", "proof"]), inner)
    ),
    max_leaves=12,
)


@given(st.sampled_from(["format", "terms", "steps", "parts"]), st.integers(0, 99), json_values)
def test_the_certificate_reader_only_ever_rejects(key, position, junk):
    certificate = saved("exponents")
    if key == "format" or position > 80:
        certificate[key] = junk
    else:
        certificate[key][position % len(certificate[key])] = junk
    with suppress(Rejected):
        assert all(each.verdict != "refuted" for each in replay(certificate))


TOKENS = [
    "q(",
    "l1(",
    "max(",
    "K1",
    "K2",
    "K",
    ")",
    "(",
    "+",
    "-",
    "*",
    "/",
    "**",
    ",",
    "C=",
    "c",
    "0",
    "2",
    "1.5",
    "1e9",
    "<=",
    ">",
    "==",
    " ",
    "q(K1)",
    "Rational(",
    "not ",
    "lambda",
    "1j",
    "_",
    ".",
    "if ",
    "=",
    "é",
]


@given(
    st.lists(st.sampled_from(TOKENS), max_size=9),
    st.lists(st.sampled_from(TOKENS), max_size=4),
    st.booleans(),
)
def test_the_conjecture_reader_only_ever_refuses(left, inside, with_constant):
    for text in (
        "".join(left),
        f"{''.join(left)} <= q(K1)",
        f"q({''.join(inside)}) <= {''.join(left) or 1}",
    ):
        with suppress(verify.BadInput):
            assert read(text, with_constant).statement.formula.sort == terms.FORMULA
