import json
from fractions import Fraction

import numpy as np
import pytest
from conftest import ROOT
from test_reports import check_github_math

RINGS = ROOT / "docs/examples/rings.csv"
# The nearest points to the boundary are ±(0.1, 0), so with a linear kernel q is exactly 100.
ROWS = [["0.1", "0", "yes"], ["-0.1", "0", "no"], ["0.3", "1.5", "yes"], ["-0.25", "2", "no"]]


def joined(separator=",", rows=ROWS, end="\n"):
    return "".join(separator.join(row) + end for row in rows)


HABITS = {
    "plain": joined(),
    "header": "a,b,kind\n" + joined(),
    "tabs": joined("\t"),
    "semicolons and CRLF": joined(";", end="\r\n"),
    "old Macintosh": joined(end="\r"),
    "aligned": "# a b kind\n" + "  " + joined("   "),
    "decimal commas": joined(";").replace(".", ","),
    "title and empty rows": "Data, 2026\n,,\n\na,b,c,kind\n"
    + joined(rows=[["0", *row] for row in ROWS])
    + ",,,\nEnd of file\n",
    "an empty column": "a,,b,kind,notes\n" + joined(rows=[[row[0], "", *row[1:]] for row in ROWS]),
    "one word, two spellings": joined().replace("no", "no\u0301", 1).replace("no\n", "n\xf3\n"),
    "label first": joined(rows=[[row[2], *row[:2]] for row in ROWS]),
    "titled label": "Class,a,b\n"
    + joined(rows=[[str(int(row[2] == "yes")), *row[:2]] for row in ROWS]),
    "letter case": joined().replace("yes", "YES", 1).replace("no", " No", 1),
    "labels 1 and +1.0": joined().replace("yes", "+1.0", 1).replace("yes", "1").replace("no", "-1"),
    "quoted, with a trailing comma in the header": '"a","b","kind",\n'
    + joined().replace("yes", '"yes"'),
    "identifier": "id,a,b,kind\n"
    + joined(rows=[[str(900 + k), *row] for k, row in enumerate(ROWS)]),
    "pandas index": ",a,b,kind\n" + joined(rows=[[str(k), *row] for k, row in enumerate(ROWS)]),
    "exponents and true minus signs": joined().replace("0.1", "1E-1").replace("\n-", "\n−"),
    "LIBSVM": "#\n+1 qid:3 1:0.1 \n\n-1 qid:3 1:-0.1 # why\n+1 qid:3 1:0.3 2:1.5\n-1 qid:3 1:-0.25 2:2\n",
    "LIBSVM from index 0": "1 0:0.1\n2 0:-0.1\n1 0:0.3 1:1.5\n2 0:-0.25 1:2\n",
    "byte order mark": ("a,b,kind\n" + joined()).encode("utf-8-sig"),
    "UTF-16": ("é\tb\tkind\n" + joined("\t")).encode("utf-16"),
    "Windows-1252": ("größe,b,kind\n" + joined()).encode("cp1252"),
}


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


@pytest.mark.parametrize("habit", HABITS)
def test_a_file_as_people_save_it(data, habit):
    found = data(HABITS[habit], "--kernel", "linear")
    assert found["n"] == 4 and found["d"] == 2 + ("title and" in habit)
    assert encloses(found["kernels"][0], 100) and sorted(found["classes"].values()) == [2, 2]


@pytest.mark.parametrize(
    "content, options, message",
    [
        (joined().replace("1.5", "?"), [], "row 3, column 2 has no value (?). --skip-incomplete"),
        ("a,b,kind\n" + joined().replace("1.5", "NaN"), [], "row 4, column 2 (b)"),
        (joined().replace("1.5", "inf"), [], "row 3, column 2"),
        (joined().replace("1.5", "1e999"), [], "row 3, column 2"),
        (joined().replace("0.1,0,yes", "tall,0,yes"), [], "row 1, column 1 is 'tall'"),
        (
            joined().replace("2,no", "2,maybe"),
            [],
            "maybe, no, yes (labels in column 3; maybe is first in row 4",
        ),
        (joined().replace("no", "yes"), [], "labels found are: yes"),
        (joined().replace("2,no", "2,"), [], "row 4 has no label"),
        (joined().replace("2,no", "2,no,7"), [], "row 4 has 4 columns"),
        ("x,sex,ill\n1,M,0\n2,F,1\n3,F,0\n4,M,1\n", [], "column 2 (sex) or column 3 (ill)"),
        ("1,234;a\n2,500;b\n", [], "decimals or thousands"),
        (joined(), ["--label", "kind"], "no column 'kind'"),
        ("\n" + joined().replace("-0.1", "0"), ["--kernel", "cosine"], "row 3 is all zeros"),
        (joined(), ["-C", "-1"], "C must be positive"),
        ("1 0:1 1:1 2:0 3:0\n-1 0:2 1:0 2:1 3:0\n", [], "precomputed"),
        ("1 2000000000:1\n-1 1:1\n", [], "limit"),
        ("1 1:nan\n-1 1:1\n", [], "row 1, column 1"),
        ("", [], "no rows"),
        (b"\x1f\x8b\x08\0\0\0" + bytes(range(256)), [], "not text"),
    ],
)
def test_a_mistake_is_named(data, content, options, message):
    assert message in data(content, *options)


def test_incomplete_rows_can_be_skipped(data):
    found = data(joined().replace("1.5", "?"), "--kernel", "linear", "--skip-incomplete")
    assert found["n"] == 3 and encloses(found["sum"], 100)


def test_an_untitled_identifier_is_pointed_out(data):
    rows = [[str(1000 + 7 * k), *ROWS[k % 4]] for k in range(12)]
    assert "looks like an identifier" in " ".join(
        data(joined(rows=rows), "--kernel", "rbf")["read_as"]
    )
    assert encloses(data(joined(rows=rows), "--kernel", "linear", "--drop", "1")["sum"], 100)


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
    assert encloses(data("1 0:1 1:0.25 2:-0.25\n-1 0:2 1:-0.25 2:0.25\n")["sum"], 4)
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
