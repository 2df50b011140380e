import json
from fractions import Fraction

import numpy as np
import pytest

from tests.helpers import ROOT
from tests.helpers.github import check_github_math
from verify.data.study import Study

RINGS = ROOT / "docs/examples/rings.csv"
# The nearest points to the boundary are ±(0.1, 0), so with a linear kernel q is exactly 100.
ROWS = [["0.1", "0", "yes"], ["-0.1", "0", "no"], ["0.3", "1.5", "yes"], ["-0.25", "2", "no"]]


def joined(separator=",", rows=ROWS, end="\n"):
    return "".join(separator.join(row) + end for row in rows)


@pytest.fixture
def data(cli, tmp_path):
    """Run `data` on this content, and return its JSON; or its message, if it is refused."""

    def run(content, *options, name="points.csv"):
        if not isinstance(content, type(tmp_path)):
            (tmp_path / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        code, out, err = cli(
            "data",
            content if isinstance(content, type(tmp_path)) else tmp_path / name,
            *options,
            "--json",
        )
        assert code == (0 if out else 2)
        return json.loads(out) if out else err

    return run


def encloses(solve, q):
    low, high = (Fraction(solve["q"][end]) for end in ("lower", "upper"))
    return solve["status"] == "optimal" and low <= q <= high <= low * (1 + Fraction(2, 10**50))


def outcomes(checks):
    return {check["claim"]: check["outcome"] for check in checks}


def test_a_kernel_or_a_penalty_that_cannot_be_used_is_named(data):
    assert "row 3 is all zeros" in data("\n" + joined().replace("-0.1", "0"), "--kernel", "cosine")
    assert "C must be positive" in data(joined(), "-C", "-1")


def test_equal_rows_with_opposite_labels_are_a_result(data):
    found = data("a,b,kind\n" + joined() + "0.30,1.5,no\n", "--kernel", "rbf", "--kernel", "linear")
    for solve in (*found["kernels"], found["sum"]):
        assert (solve["status"], solve["q"]) == ("not_separable", None)
        assert (
            solve["certificate"] == {"4": "1/2", "6": "1/2"}
            and "rows 4 and 6" in solve["note"]
            and "-C" in solve["note"]
        )
    assert set(outcomes(found["checks"]).values()) == {"hypotheses_not_met"}


def test_arrays_and_gram_matrices(data, tmp_path):
    X, y = np.array([[0.5, 0], [-0.5, 0], [1, 2]]), np.array([1, 0, 1])
    np.save(tmp_path / "table.npy", np.column_stack([X, y]))
    np.savez(tmp_path / "both.npz", X=X, y=y)
    np.save(tmp_path / "labels.npy", y)
    np.save(tmp_path / "gram.npy", X @ X.T)
    np.savetxt(tmp_path / "gram.txt", X @ X.T)
    np.save(tmp_path / "pickled.npy", np.array([{}]))
    for name in ("table.npy", "both.npz"):
        assert encloses(data(tmp_path / name, "--kernel", "linear")["sum"], 4)
    grams = ["--gram", tmp_path / "gram.npy", "--gram", tmp_path / "gram.txt"]
    for labels in (tmp_path / "labels.npy", "kind\na\nb\na\n"):
        found = data(labels, *grams)
        assert encloses(found["kernels"][1], 4) and encloses(found["sum"], 2)
        assert outcomes(found["checks"])["sharp-sum"] == "equal_within_precision"
    assert encloses(data(tmp_path / "both.npz", "--kernel", "linear", *grams[:2])["sum"], 2)
    assert "3 × 3, but there are 4 labels" in data(joined(), *grams)
    assert "safely" in data(tmp_path / "pickled.npy")


def test_columns_and_standardisation(data):
    assert encloses(data(joined(), "--kernel", "linear:columns=1")["sum"], 100)
    assert encloses(data("10,7,a\n40,7,b\n", "--kernel", "linear", "--standardise")["sum"], 1)


def test_the_theorems_on_the_example(data):
    found = data(RINGS)
    assert [solve["status"] for solve in found["kernels"]] == ["optimal"] * 4 + ["not_separable"]
    assert outcomes(found["checks"])["theorem-3"] == "hypotheses_not_met"
    assert outcomes(found["checks_on_separating_kernels"]) == dict.fromkeys(
        ["theorem-2", "theorem-3", "sharp-sum"], "holds"
    )
    bounds = {name: float(number) for name, number in found["rademacher"].items()}
    assert bounds["Sharp, sums"] == pytest.approx(bounds["B"] * bounds["R"] / 60**0.5, rel=1e-5)


def test_theorem_6_fails_where_its_repair_holds(data):
    kernels = ["--kernel", "rbf", "--kernel", "rbf:gamma=2"]
    assert outcomes(data(RINGS, *kernels, "-C", "0.5")["checks"]) == {
        "theorem-6": "fails",
        "section-5": "holds",
        "slack-repair": "holds",
    }
    assert outcomes(data(RINGS, *kernels, "-C", "3")["checks"])["theorem-6"] == "hypotheses_not_met"


def test_the_report_has_figure_1_and_keeps_names_as_text(data, tmp_path):
    hostile = RINGS.read_text().replace("ring", "<b>$x$|*ring*").replace("inner", "[in](x)")
    found = data(hostile, "--out", tmp_path / "out", name="my_$file_.csv")
    page = (tmp_path / "out/README.md").read_text(encoding="utf-8")
    check_github_math(page)
    assert "<b>" not in page and "[in](x)" not in page and "(figure-1.svg)" in page
    assert json.loads((tmp_path / "out/results.json").read_text()) == found
    assert "The sharp bound" in (tmp_path / "out/figure-1.svg").read_text(encoding="utf-8")


def test_a_margin_is_shown_only_where_there_is_one(cli, data):
    assert "Margin" in cli("data", RINGS)[1] and "Margin" not in cli("data", RINGS, "-C", "1")[1]
    assert data(RINGS, "-C", "1")["sum"]["margin"] is None
    assert float(data(joined(), "--kernel", "linear")["sum"]["margin"]) == 0.1


def test_how_the_file_was_read_is_printed_before_the_solves_end(cli, monkeypatch):
    solve = Study.solve
    monkeypatch.setattr(
        Study, "solve", lambda self, which: solve(self, which) if which == [0] else 1 / 0
    )
    monkeypatch.delenv("VERIFY_TRACEBACK", raising=False)
    code, out, _ = cli("data", RINGS, "--kernel=rbf:gamma=2", "--kernel=linear")
    assert code == 4 and "labels in column 3 (ring)" in out
