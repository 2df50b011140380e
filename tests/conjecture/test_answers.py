import json
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from tests.helpers.github import check_github_math

TRUE = [
    "1/q(K1+K2) >= 1/q(K1) + 1/q(K2)",
    "q(K1+K2) <= q(K1)*q(K2)/(q(K1)+q(K2))",
    "q(K1+K2) <= max(q(K1), q(K2))/2",
    "l1(K1+K2, C=1) <= (l1(K1, C=2)+l1(K2, C=2))/4",
    "q(2*K1) == q(K1)/2",
    "l1(Ka) == q(Ka)",
    "q(K1+K2) < min(q(K1), q(K2))",
    "q(K1+K2)^2 ≤ q(K1)*q(K2)/4",
    "q(K1+K2+K3)**3 <= q(K1)*q(K2)*q(K3)/27",
    "q(K1+K2+K3+K4) <= max(q(K1), q(K2), q(K3), q(K4))/4",
    "q(K1+K2)/max(q(K1), q(K2)) <= 1/2",
    "q(K1) + q(K1)**-1 >= 2",
    "(q(K1)-q(K2))/(q(K1)-q(K2)) == 1",
    "q(K1, C=0.1) <= q(K1)",
    "1/l1(K1+K2, C=1) >= 1/l1(K1, C=2) + 1/l1(K2, C=2)",
    "q(K1/2 + K_2*3) <= 2*q(K1)",
]
FALSE = [
    "q(K1+K2) <= 0.2499*(q(K1)+q(K2))",
    "q(K1+K2) <= 0.171572*(q(K1)+2*q(K2))",
    "q(K1+K2) >= min(q(K1), q(K2))/100",
    "q(K1+K2, C=1/2) <= (q(K1, C=1/2)+q(K2, C=1/2))/3",
    "q(K1+K2, C=1) <= 5*(q(K1, C=1)+q(K2, C=1))",
    "q(K1+K2) < q(K1)",  # K2 may be zero, since its own SVM is not named
    "q(K1+K2) < (q(K1)+q(K2))/4",
    "q(K1, C=1) > 0",
    "l1(K1, C=1) <= 10",
    "q(K1) <= 1000",
    "q(K1+K2) == q(K1)*q(K2)/(q(K1)+q(K2))",
    "q(K1+K2)**2 >= q(K1)*q(K2)/1000",
    "q(K1+K2+K3) + q(K1) >= q(K1+K2) + q(K1+K3)",
]


def independently(text, kernels):
    """The two sides on these matrices, by SymPy and a search through every support."""
    matrices = {
        name: sympy.Matrix(rows).applyfunc(sympy.Rational) for name, rows in kernels.items()
    }
    assert all(K.is_symmetric() and K.is_positive_semidefinite for K in matrices.values())

    def optimum(K, C):
        size, shifted = K.rows, K + sympy.eye(K.rows) * (1 / C if C else 0)
        for support in (
            sympy.utilities.iterables.subsets(range(size)) if size < 9 else [range(size)]
        ):
            if support and (block := shifted.extract(list(support), list(support))).det():
                alpha = sympy.eye(size)[:, list(support)] * block.solve(sympy.ones(len(support), 1))
                if min(alpha) >= 0 and min(shifted * alpha) >= 1:
                    return alpha
        raise AssertionError("no optimum")

    names = {"q": lambda K, C=None: (optimum(K, C).T * K * optimum(K, C))[0],
             "l1": lambda K, C=None: sum(optimum(K, C)), "min": sympy.Min, "max": sympy.Max}  # fmt: skip
    sign = next(sign for sign in ("<=", ">=", "==", "<", ">") if sign in text)
    return sign, [sympy.sympify(side, names | matrices, rational=True) for side in text.split(sign)]


@pytest.mark.parametrize("text", TRUE)
def test_true_conjectures_are_proved(text):
    answer = verify.prove(text)
    assert (answer.verdict, answer.counterexample) == ("proved", None)
    assert "PASS" in str(answer) and "$`" not in answer._repr_markdown_()


@pytest.mark.parametrize("text", FALSE)
def test_false_conjectures_get_a_counterexample_that_others_can_check(text):
    found = verify.prove(text).counterexample
    sign, (left, right) = independently(text, found["kernels"])
    assert [str(left), str(right)] == [found["left"], found["right"]]
    assert not sympy.Rel(left, right, sign)


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5)), min_size=2, max_size=3))
def test_the_verdict_turns_exactly_at_the_best_constant(pairs):
    left = "+".join(f"{w}*K{t}" for t, (w, _) in enumerate(pairs))
    right = "+".join(f"{w * r * r}*q(K{t})" for t, (w, r) in enumerate(pairs))
    best = Fraction(1, sum(w * r for w, r in pairs) ** 2)
    assert verify.prove(f"q({left}) <= {best}*({right})").verdict == "proved"
    assert verify.prove(f"q({left}) <= {best}*0.999999*({right})").verdict == "refuted"


@pytest.mark.parametrize(
    "text, constant",
    [
        ("q(K1+K2) <= c*(q(K1)+q(K2))", "1/4"),
        ("q(K1+K2+K3) <= c*(q(K1+K2)+q(K1+K3)+q(K2+K3))", "2/9"),
        ("q(K1+K2) <= c*(9*q(K1)+121*q(K2))", "1/196"),
        ("q(K1+K2) <= (q(K1)+q(K2))/c", "4"),
        ("1/q(K1+K2) >= c*(1/q(K1)+1/q(K2))", "1"),
        ("q(K1+K2)**2 <= c*q(K1)*q(K2)", "1/4"),
        ("q(K1+K2) <= c*max(q(K1), q(K2))", "1/2"),
    ],
)
def test_best_constants_that_are_attained(text, constant):
    found = verify.best(text).as_json()
    assert (found["verdict"], found["lower"], found["upper"]) == ("proved", constant, constant)
    _, (left, right) = independently(
        text.replace("c", f"({constant})"), found["witness"]["kernels"]
    )
    assert left == right


@pytest.mark.parametrize(
    "text, constant",
    [
        ("q(K1+K2) <= c*(q(K1)+2*q(K2))", 3 - 2 * sympy.sqrt(2)),
        ("q(K1+K2) <= c*min(q(K1), q(K2))", 1),
        ("q(K1+K2) >= c*min(q(K1), q(K2))", 0),
    ],
)
def test_best_constants_that_are_bracketed(text, constant):
    found = verify.best(text)
    assert found.verdict == "proved" and 0 < found.upper - found.lower <= Fraction(1, 10**6)
    assert sympy.Rational(found.lower) <= constant <= sympy.Rational(found.upper)
    assert isinstance(constant, sympy.Expr) or found.proved == constant


@pytest.mark.parametrize(
    "text",
    [
        "q(K1) <= c*q(K1+K2)",
        "min(q(K1), q(K2)) <= c*q(K1+K2)",
        "q(K1) <= c",
        "q(K1+K2, C=1/2) <= c*(q(K1, C=1/2)+q(K2, C=1/2))",
    ],
)
def test_an_unbounded_constant_comes_with_a_family(text):
    found = verify.best(text).as_json()
    assert found["verdict"] == "unbounded"
    at = {
        name: sympy.Matrix(rows).subs("c", 77).tolist()
        for name, rows in found["witness"]["kernels"].items()
    }
    sign, sides = independently(text.replace("c", "77"), at)
    assert not sympy.Rel(*sides, sign)


@pytest.mark.parametrize(
    "text, message, pointed_at",
    [
        ("q(K1+K2) <= p(K1)", "unknown function", "p"),
        ("q(K1 - K2) <= 1", "negative", "K2"),
        ("q(-2*K1) <= 1", "negative", "-2"),
        ("q(0*K1) <= 1", "all zero", "0*K1"),
        ("q(K1*K2) <= 1", "not multiplied", "K1*K2"),
        ("q(K1) <= q(K_1)", "one kernel", "K_1"),
        ("q(k1) <= 1", "starts with K", "k1"),
        ("q(K1, C=0) <= 1", "positive", "0"),
        ("q(K1) <= 1/(q(K1)-q(K1))", "always zero", "q(K1)-q(K1)"),
        ("q(K1+K2) <= q(K1)/2*n*w_t*sum(q(K[t]))", "whatever the index", "w"),
        ("sum(i*q(K[i])) >= 0", "whatever the index", "i"),
        ("2*ab <= a**2 + b**2", "one parameter", "a"),
        ("a_1 == a1", "look alike", "a"),
        ("q(K₁K₂) >= 0", "not multiplied.*check FILE.py", "K1*K2"),
        ("q(K[1]) >= 0", "subset of points.*check FILE.py", "K[1]"),
        ("q(sum(w[t]*K[t])) >= 0", "check FILE.py", "w[t]"),
        ("q(K1+K2) <= q(K1)/2n", "add brackets", "q(K1)/2*n"),
        ("q(K/2a) <= 1", "before its kernel", "K/2*a"),
        ("q(sum(K1+K2)) >= 0", "runs over", "sum(K1+K2)"),
        ("q(sqrt(a)*K1) <= q(K1)", "no square root", "sqrt(a)"),
        ("q(K) <= m", "there are none", "m"),
        ("margin(K, C=1) >= 0", "hard margin", "margin(K, C=1)"),
        ("q(K, loss=hinge) >= 0", "needs its C", "q(K, loss=hinge)"),
        ("q(K1)**99 <= 1", "exponent", "99"),
        ("(q(K1)**4)**4 <= 1", "exponent", "4"),
        ("q(K1) <= 9**9**9", "exponent", "9"),
        ("q(K1) <= 1e999", "decimal", "1e999"),
        ("q(K1) <= K1", "inside q", "K1"),
        ("q(K1) <= True", "decimal", "True"),
        ("__import__('os').system('x') <= q(K1)", "no meaning", "'"),
        ("q(K1).real <= 1", "no meaning", "q(K1).real"),
    ],
)
def test_a_mistake_is_pointed_at(text, message, pointed_at):
    with pytest.raises(verify.BadInput, match=message) as refusal:
        verify.prove(text)
    _, shown, carets = str(refusal.value).splitlines()
    assert shown[carets.index("^") : len(carets)] == pointed_at


@pytest.mark.parametrize(
    "text",
    ["", "q(K1)", "1 <= 2", "q(K1+K2 <= 1", "if q(K1) <= 1", "q(K1) <= 1 or q(K1) >= 1",
     "-" * 500 + "q(K1) <= 1",
     "(" * 900 + "q(K1)" + ")" * 900 + " <= 1", "q(K1) <= " + "1+" * 2000 + "1",
     "+".join(f"q({k}*K1)" for k in range(1, 30)) + " >= 0"],
    ids=lambda text: text[:20],
)  # fmt: skip
def test_what_is_no_inequality_or_is_past_a_limit_is_refused(cli, text):
    code, out, err = cli("prove", "--json", "--", text)
    assert (code, out) == (2, "") and err.startswith("error: ")


def test_exit_codes_and_json(cli):
    code, out, _ = cli("prove", "q(K1+K2) <= (q(K1)+q(K2))/5", "--json")
    assert code == 1
    assert json.loads(out)["counterexample"] == {
        "kernels": {"K1": [["1"]], "K2": [["1"]]}, "left": "1/2", "right": "2/5"
    }  # fmt: skip
    assert cli("prove", "q(K1+K2) <= q(K1)")[0] == 0
    assert cli("prove", "1/(q(2*K1) - q(K1)/2) >= 0")[0] == 3  # the hypotheses are never met
    assert cli("best", "q(K1) <= c**2*q(K1)")[0] == 2


@pytest.mark.parametrize(
    "arguments",
    [
        ["prove", TRUE[0]],
        ["prove", FALSE[2]],
        ["best", "q(K1+K2) <= c*(q(K1)+2*q(K2))"],
        ["best", "q(K1) <= c*q(K1+K2)"],
    ],
)
def test_reports_of_conjectures(cli, tmp_path, arguments):
    assert cli(*arguments, "--out", tmp_path)[0] in (0, 1)
    for page in tmp_path.glob("*.md"):
        check_github_math(page.read_text(encoding="utf-8"))
    assert cli("recheck", tmp_path)[0] == 0


@pytest.mark.parametrize(
    "command, text",
    [
        ("prove", "q(K1)/min(1,0) <= 1"),
        ("best", "q(K1) <= q(K1)/c + 0/(c-1)"),
        ("prove", "q(K1*1e39**8 + K2) <= q(K2)"),
        ("prove", "q(K1)" + "*1e39**2" * 20 + " <= 1"),
    ],
)
def test_numbers_that_are_undefined_or_enormous_are_refused(cli, command, text):
    assert cli(command, text)[0] == 2


def test_a_constant_that_divides_is_said_to_be_positive():
    found = verify.best("q(K1)/c <= q(K1)")
    assert (found.upper, found.as_json()["assuming"]) == (1, "c > 0") and "least positive c" in str(
        found
    )
    anything = verify.best("-q(K1) <= q(K1)/c")
    assert (anything.verdict, anything.lower, anything.upper) == ("undecided", None, None)


NINETY = "1" * 90


@pytest.mark.parametrize(
    "at_the_limit, past_it",
    [
        (f"q(K1) <= {NINETY}", f"q(K1) <= {NINETY}1"),
        (f"q(0.{NINETY}*K1) <= 1", f"q(0.{NINETY}1*K1) <= 1"),
        ("q(K1)**8 <= 1", "q(K1)**9 <= 1"),
        ("-" * 59 + "q(K1) <= 1", "-" * 60 + "q(K1) <= 1"),
        ("q(K1)<=1" + "+1" * 996, "q(K1)<=11" + "+1" * 996),
        *(
            tuple(template(count) for count in (limit, limit + 1))
            for limit, template in [
                (20, lambda count: f"q({'+'.join(f'K{t}' for t in range(count))}) >= 1"),
                (24, lambda count: "+".join(f"q({t + 1}*K)" for t in range(count)) + " <= 1"),
            ]
        ),
    ],
    ids=lambda text: text[:12],
)
def test_each_stated_limit_at_its_edge(at_the_limit, past_it):
    assert verify.prove(at_the_limit).verdict in ("proved", "refuted")
    with pytest.raises(verify.BadInput):
        verify.prove(past_it)


@pytest.mark.parametrize(
    "command, text",
    [
        ("prove", "q(K, C=C, loss=hinge) <= q(K, C=C+1, loss=hinge)"),
        ("best", "q(3*K1+3*K2)*q(K1+K2) <= c*(q(3*K2)+q(K1))*q(2*K2)"),
    ],
)
def test_a_search_that_runs_out_of_time_is_undecided(cli, command, text):
    code, out, _ = cli(command, text, "--time-limit", "0.2", "--json")
    assert (code, json.loads(out)["verdict"], json.loads(out)["out_of_time"]) == (
        3,
        "undecided",
        True,
    )


def test_kernels_keep_their_names(cli, tmp_path):
    assert cli("prove", "q(K_1+K_rbf+K_a_b) <= q(K_1)", "--out", tmp_path)[0] == 0
    page = (tmp_path / "conjecture.md").read_text(encoding="utf-8")
    check_github_math(page)
    assert "K_1" in page and r"K_{\mathrm{rbf}}" in page


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(q(K1)) <= c*sqrt(q(K1+K2))",
        "margin(K1+K2) <= q(K1+K2)/c",
        "q(K1+K2) >= (1/q(K1)+sqrt(q(K2)))/c",
    ],
)
def test_a_constant_that_runs_away_is_undecided_with_an_instance(text):
    answer = verify.best(text)
    assert (answer.verdict, answer.exit_code) == ("undecided", 3) and answer.attained is not None


@pytest.mark.parametrize("gap", ["q(K1)-q(K2)", "q(K2)-q(K1)"])
def test_the_best_divisor_does_not_depend_on_the_kernels_names(gap):
    answer = verify.best(f"({gap})/c <= q(K1)+q(K2)")
    assert answer.verdict == "proved" and answer.lower <= 1 <= answer.upper


def test_with_no_evidence_no_report_is_written(cli, tmp_path):
    code, _, err = cli("best", "q(K1+K2)/c >= -q(K1)", "--out", tmp_path / "out")
    assert code == 3 and "no report was written" in err and not (tmp_path / "out").exists()


def test_a_proof_of_one_step_names_its_lemmas():
    assert "Scaling α gains nothing" in str(verify.prove("l1(K) == q(K)"))


def test_a_counterexample_with_no_kernel_gives_its_size():
    assert verify.prove("n <= 3").quantities == {"n": 4}
