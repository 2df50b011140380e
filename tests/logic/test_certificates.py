import copy
import json

import pytest

from tests.helpers import ROOT
from verify.logic.certificate import replay
from verify.logic.terms import FORMULA, REAL, Rejected, Variable, forall
from verify.logic.verdicts import Finding, Judgement, Verdict, judge

# 5 is "for all x, x ≥ 0 ⇒ x ≥ 0", which is proved; 10 is "for all x, x ≥ 0 ⇒ x ≥ 1", which is false.
TERMS = [
    ["Variable", "x", "real"], ["Number", "0"], ["Le", 1, 0], ["Implies", 2, 2], ["Lambda", 0, 3],
    ["Forall", 4], ["Number", "1"], ["Le", 6, 0], ["Implies", 2, 7], ["Lambda", 0, 8], ["Forall", 9],
    ["Variable", "k", "integer"], ["Variable", "v", [["integer"], "integer"]], ["Le", 6, 1],
]  # fmt: skip
STEPS = [
    ["assume", 2],
    ["discharge", 2, -1],
    ["generalise", 0, -2],
    ["assume", 10],
    ["conjoin"],
    ["discharge", 2, -5],
    ["generalise", 0, -6],
]


def instance(number, *more):
    return {"values": [[0, [[number]]], *more], "advice": []}


def certificate(part=None, **changes):
    part = part or {"statement": 5, "proof": 2, "domain": 6, "instance": instance("1")}
    return copy.deepcopy({"format": 1, "terms": TERMS, "steps": STEPS, "parts": [part]} | changes)


def test_each_kind_of_part():
    parts = [
        {
            "statement": 5,
            "proof": 2,
            "domain": 6,
            "instance": instance("1", [11, [["-2"]]], [12, [[1, "3"]]]),
        },
        {"statement": 10, "counterexample": instance("1/2")},
        {"statement": 10, "cited": "a book"},
        {"statement": 10},
        {"statement": 10, "proof": 3, "domain": 6, "instance": instance("1")},
    ]
    found = replay(certificate(parts=parts))
    assert [each.verdict for each in found] == ["proved", "refuted", "cited", "undecided", "proved"]
    assert not found[0].premises and found[4].premises == {found[1].statement}
    with pytest.raises(AttributeError):
        found[3].verdict = "proved"


@pytest.mark.parametrize(
    "wrong, message",
    [
        (certificate(format=2), "format"),
        (
            certificate({"statement": 10, "proof": 2, "domain": 6, "instance": instance("1")}),
            "another statement",
        ),
        (
            certificate({"statement": 2, "proof": 0, "domain": 6, "instance": instance("1")}),
            "closed",
        ),
        (certificate({"statement": 1}), "closed"),
        (
            certificate({"statement": 5, "proof": 2, "domain": 6, "instance": instance("-1")}),
            "hypotheses",
        ),
        (certificate({"statement": 5, "proof": 2, "domain": 6}), "malformed"),
        (
            certificate({"statement": 10, "proof": 3, "domain": 6, "instance": instance("0")}),
            "own instance",
        ),
        (certificate({"statement": 10, "counterexample": instance("1")}), "not false"),
        (certificate({"statement": 10, "counterexample": instance("-1")}), "hypotheses"),
        (certificate({"statement": 10, "counterexample": instance("0.5")}), "p/q"),
        (certificate({"statement": 10, "counterexample": instance("1/0")}), "malformed"),
        (
            certificate({"statement": 10, "counterexample": instance("0", [11, [["1/2"]]])}),
            "cannot be",
        ),
        (
            certificate({"statement": 10, "counterexample": instance("0", [12, [[1, "1/2"]]])}),
            "cannot be",
        ),
        (
            certificate({"statement": 10, "counterexample": instance("0", [1, [["1"]]])}),
            "only a variable",
        ),
        (certificate(steps=[["Theorem", 5]]), "malformed"),
        (certificate(steps=[["assume", -1]]), "malformed"),
        (certificate(steps=[["conjoin", 2]]), "malformed"),
        (certificate(terms=[*TERMS, ["Relation", 0, 0]]), "malformed"),
        (certificate(terms=[*TERMS, ["Number", 1]]), "malformed"),
        ([], "malformed"),
    ],
)
def test_a_wrong_certificate_is_rejected(wrong, message):
    with pytest.raises(Rejected, match=message):
        replay(wrong)


def test_an_undecided_formula_is_no_counterexample_and_meets_no_hypothesis():
    terms = [*TERMS, ["Inverse", 0], ["Le", 6, 14], ["Lambda", 0, 15], ["Forall", 16],
             ["Implies", 15, 13], ["Lambda", 0, 18], ["Forall", 19]]  # fmt: skip
    for statement in (17, 20):
        with pytest.raises(Rejected):
            replay(
                certificate({"statement": statement, "counterexample": instance("0")}, terms=terms)
            )


def test_a_proof_must_show_that_its_conclusion_is_defined():
    """For all x, 0/x ≥ 0 follows by the rules, and is no PASS. Given x ≠ 0 it is one."""
    terms = [
        *TERMS,
        ["Inverse", 0],
        ["Mul", 1, 14],
        ["Le", 1, 15],
        ["Lambda", 0, 16],
        ["Forall", 17],
        ["Eq", 0, 1],
        ["Implies", 19, 13],
        ["Implies", 20, 16],
        ["Lambda", 0, 21],
        ["Forall", 22],
    ]
    steps = [
        ["combine", 16],
        ["generalise", 0, -1],
        ["conjoin"],
        ["generalise", 0, -3],
        ["discharge", 20, -1],
        ["generalise", 0, -5],
        ["assume", 20],
        ["conjoin", -7],
        ["discharge", 20, -8],
        ["generalise", 0, -9],
        ["assume", 10],
        ["conjoin", -10, -11],
        ["conjunct", -12, 1],
    ]

    def found(statement, proof, domain):
        part = {"statement": statement, "proof": proof, "domain": domain, "instance": instance("1")}
        return replay(certificate(part, terms=terms, steps=steps))[0]

    with pytest.raises(Rejected, match="defined"):
        found(18, 1, 3)
    assert (found(23, 5, 9).verdict, found(23, 5, 9).premises) == ("proved", set())
    assert len(found(23, 5, 12).premises) == 1


def test_deep_nesting_is_rejected():
    terms = [*TERMS, *(["Exp", k] for k in [0, *range(14, 5000)]), ["Le", 1, 5000]]
    with pytest.raises(Rejected, match="deeply"):
        replay(certificate(terms=terms, steps=[["combine", 5001]]))


def formula(name):
    return Variable(name, FORMULA)


def finding(name, verdict, *premises):
    return Finding(formula(name), verdict, frozenset(map(formula, premises)))


def proved(name, *premises):
    return [finding(name, "proved", *premises)]


def test_a_refuted_statement_is_neither_cited_nor_proved_and_supports_nothing():
    x, y = Variable("x", REAL), Variable("y", REAL)
    false, renamed = forall([x], x <= 1), forall([y], y - 1 <= 0)
    findings = {
        "refuted": [Finding(false, "refuted")],
        "cited": [Finding(renamed, "cited")],
        "proved": [Finding(false, "proved")],
        "only stated": [Finding(false, "undecided")],
        "on the cited": [Finding(formula("A"), "proved", frozenset([renamed]))],
        "apart": proved("B"),
    }
    verdicts = [each.verdict for each in judge(findings).values()]
    assert verdicts == ["refuted", "error", "error", "undecided", "undecided", "proved"]


def test_the_order_of_the_claims_changes_no_judgement():
    findings = {"a": proved("A"), "b": proved("A", "C"), "c": [finding("C", "cited")]}
    findings |= {"d": [finding("C", "cited")], "e": proved("E", "A", "C")}
    assert judge(findings) == judge(dict(reversed(findings.items())))


def test_a_proof_outranks_a_citation_and_of_two_proofs_the_last_by_name_is_used():
    findings = {"a": proved("A"), "b": proved("A"), "z": [finding("A", "cited")]}
    judged = judge(findings | {"c": proved("C"), "d": proved("D", "A", "C")})["d"]
    assert (judged.rests_on, judged.cites) == ({"b", "c"}, set())


def test_a_verdict_is_its_own_text():
    assert [repr(each) for each in Verdict] == [repr(each.name.lower()) for each in Verdict]


def test_verdicts():
    findings = {
        "far": proved("F", "N", "B"),
        "near": proved("N", "C"),
        "base": proved("B"),
        "cited": [finding("C", "cited")],
        "cited again": [finding("B2", "cited")],
        "proved again": proved("B2"),
        "prefers a proof": proved("P", "B2"),
        "mixed": [*proved("M"), finding("X", "refuted")],
        "on mixed": proved("O", "M"),
        "on refuted": proved("R", "X"),
        "partly": [*proved("Y"), finding("Z", "undecided")],
        "partly cited": [*proved("V"), finding("W", "cited")],
        "on partly": proved("Q", "Y"),
        "two parts": [*proved("T"), *proved("U", "unknown")],
        "circle": proved("1", "2"),
        "round": proved("2", "1"),
        "empty": [],
    }
    settled = {
        "far": Judgement("proved", frozenset({"near", "base"}), frozenset({"cited"})),
        "near": Judgement("proved", frozenset({"cited"}), frozenset({"cited"})),
        "base": Judgement("proved"),
        "proved again": Judgement("proved"),
        "cited": Judgement("cited"),
        "cited again": Judgement("cited"),
        "prefers a proof": Judgement(
            "proved", frozenset({"cited again"}), frozenset({"cited again"})
        ),
        "mixed": Judgement("refuted"),
    }
    assert judge(findings) == dict.fromkeys(findings, Judgement("undecided")) | settled
    assert judge({"only": proved("A")}) == {"only": Judgement("proved")}
    with pytest.raises(AttributeError):
        settled["mixed"].verdict = "proved"


def test_the_committed_certificates_replay():
    rows = [
        row
        for row in json.loads((ROOT / "reports/results.json").read_bytes())["claims"]
        if row["certificate"]
    ]
    saved = {
        row["id"]: json.loads((ROOT / "reports" / row["certificate"]).read_bytes()) for row in rows
    }
    verdicts = judge({name: replay(each) for name, each in saved.items()})
    assert [verdicts[row["id"]].verdict for row in rows] == [row["verdict"] for row in rows]
