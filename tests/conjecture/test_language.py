"""The whole language of conjectures."""

import time
from fractions import Fraction

import pytest

import verify
from tests.helpers.github import check_github_math
from verify.conjecture import constants

TRUE = [
    "q(λK₁+(1-λ)K₂) ≤ λq(K₁)+(1-λ)q(K₂)",
    "q(K1+K2) <= √(q(K1)q(K2))/2",
    "a*q(a*K) = q(K)",
    "if 0 < a <= b then q(b*K) <= q(a*K)",
    "If K2 >= 3K1 then 3q(K2) <= q(K1)",
    "if K <= 2*I then q(K) >= n/2",
    "if a != 0 and q(K1) <= a then q(K1+K2)/a <= 1",
    "if n >= 2 then n*q(K) >= 2*q(K)",
    "sum(1/q(K[t])) <= 1/q(sum(K[t]))",
    "m^2*q(sum(K[i])) <= sum(q(K[i]))",
    "q(sum(K[t])) <= min(q(K[t]))",
    "margin(K1+2K2)² >= margin(K1)² + 2margin(K2)²",
    "margin(K1+K2)*√2 >= margin(K1) + margin(K2)",
    "trace(K)*q(K) >= n",
    "l1(K, C=C) == q(K + I/C)",
    "l1(K, C=C, loss=hinge) <= C*n",
    "q(2K, C=1, loss=hinge) == q(K, C=2, loss=hinge)/2",
    "q(K, bias=True) <= q(K)",
    'q(K, C=1, loss="hinge", bias=True) <= l1(K, C=1, loss=hinge, bias=True)',
    "0 < q(K1+K2) <= min(q(K1), q(K2)) <= q(K1)",
    "3125*q(K1+K2+K3+K4+K5)**5 <= q(K1)*q(K2)*q(K3)*q(K4)*q(K5)",
    "q(K1+K2) <= (2-sqrt(3))*(q(K1)+3*q(K2))/2",
    "q(1e-9*K1+K2) <= (1e9*q(K1)+q(K2))/4",
    "2αβ <= α² + β²",
]
FALSE = {
    "q(a*K) <= q(K)": "parameters",
    "q(lam*K1+(1-lam)*K2) >= lam*q(K1)+(1-lam)*q(K2)": "parameters",
    "if K1 <= 2*K2 then q(K2) <= q(K1)": "kernels",
    "q(sum(K[t])) <= min(q(K[t]))/m": "kernels",
    "q(K, bias=True) >= q(K)": "labels",
    "l1(K, C=1, loss=hinge) == q(K, C=1, loss=hinge)": "kernels",
    "q(K, C=1) <= 5": "kernels",
    "trace(K)*q(K) <= 100*n": "kernels",
    "0 < q(K1) <= q(K1+K2)": "kernels",
    "q(K1+K2) <= 0.1339*(q(K1)+3*q(K2))": "kernels",
}


@pytest.mark.parametrize("text", TRUE)
def test_true_conjectures_are_proved(text):
    assert verify.prove(text).verdict == "proved"


@pytest.mark.parametrize("text", FALSE)
def test_false_conjectures_are_refuted(text):
    answer = verify.prove(text)
    assert answer.verdict == "refuted" and answer.counterexample[FALSE[text]]


def test_what_is_assumed_of_a_parameter_is_printed():
    shown = str(verify.prove("q(t*K1+(1-t)*K2, C=C) >= 0"))
    assert all(each in shown for each in ("t ≥ 0", "1 − t ≥ 0", "C > 0"))


def test_a_counterexample_has_its_parameters_and_its_sides_as_typed():
    found = verify.prove("if lam == 1/2 then q(K) >= q(lam*K)").counterexample
    assert found == {
        "kernels": {"K": [["1"]]},
        "parameters": {"lam": "1/2"},
        "left": "1",
        "right": "2",
    }


def test_the_members_of_a_family_are_numbered():
    found = verify.prove("q(sum(K[t])) >= max(q(K[t]))").counterexample
    assert found["kernels"] == {"K[1]": [["1"]], "K[2]": [["1"]]}
    assert (found["left"], found["right"]) == ("1/2", "1")


@pytest.mark.parametrize(
    ("text", "constant"),
    [
        ("if n >= 2 then q(K1+K2) <= c*(q(K1)+q(K2))", 1 / 4),
        ("q(K1+K2, bias=True) <= c*(q(K1, bias=True)+q(K2, bias=True))", 1 / 4),
        ("q(sum(K[t])) <= c*max(q(K[t]))/m", 1),
        ("margin(K1+K2) >= c*(margin(K1)+margin(K2))", 0.5**0.5),
    ],
)
def test_best_constants(text, constant):
    found = verify.best(text)
    assert (
        found.verdict == "proved" and found.lower <= constant <= found.upper <= found.lower + 1e-6
    )


@pytest.mark.parametrize("text", [TRUE[0], TRUE[8], TRUE[13], "q(K, bias=True) >= q(K)"])
def test_reports_are_written_and_rechecked(cli, tmp_path, text):
    assert cli("prove", text, "--out", tmp_path)[0] in (0, 1)
    for page in tmp_path.glob("*.md"):
        check_github_math(page.read_text(encoding="utf-8"))
    assert cli("recheck", tmp_path)[0] == 0


def test_more_kernels_than_are_paired_keep_the_exact_constant():
    names = [f"K{k}" for k in range(1, 10)]
    found = verify.best(f"q({'+'.join(names)}) <= c*({'+'.join(f'q({x})' for x in names)})")
    assert found.lower == found.upper == Fraction(1, 81)


def test_a_root_times_itself_is_shown_as_what_is_under_it():
    assert "(times 1/(α₁ᵀK₁α₁)²;" in str(verify.prove("margin(K1+K2) >= margin(K1)"))


def test_numbers_beyond_a_float_do_not_stop_the_search():
    found = verify.best("q(K+I) >= q(K)/c", time_limit=5)
    assert found.verdict == "undecided" and found.lower > 10**100


def test_a_first_guess_that_is_slow_to_fail_leaves_time_to_find_no_constant(monkeypatch):
    def endless(*_):
        while True:
            time.sleep(0.01)

    monkeypatch.setattr(constants, "proof_of", endless)
    assert verify.best("q(K1) <= c*q(K1+K2)", time_limit=10).verdict == "unbounded"
