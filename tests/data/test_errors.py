"""What `data` says of errors: the bound, the test rows, and two classes out of many."""

import json

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.preprocessing import StandardScaler

from verify import KernelSumClassifier

X, Y = make_classification(120, 3, n_informative=3, n_redundant=0, n_classes=3, random_state=1)
X, NAMES = (X * [1, 30, 0.1] + 5).round(3), np.array(["cat", "dog", "eel"])
TRAIN, TEST = (
    np.flatnonzero((Y < 2) & side) for side in (np.arange(120) < 70, np.arange(120) >= 70)
)
KERNELS = ["rbf:gamma=0.5", "linear"]
OPTIONS = (
    "--kernel",
    KERNELS[0],
    "--kernel",
    KERNELS[1],
    "-C",
    "1",
    "--digits",
    "10",
    "--standardise",
)


def table(rows, order=(0, 1, 2, 3), titles=("u", "v", "w", "kind"), separator=","):
    lines = [titles, *([*X[k], NAMES[Y[k]]] for k in rows)][not titles :]
    return "".join(separator.join(str(line[k]) for k in order) + "\n" for line in lines)


def expected():
    scaler = StandardScaler().fit(X[TRAIN])
    for kernels in (*KERNELS, KERNELS):
        model = KernelSumClassifier(kernels).fit(scaler.transform(X[TRAIN]), Y[TRAIN])
        errors = (model.predict(scaler.transform(X[TEST])) != Y[TEST]).sum()
        yield {"at_most": model.leave_one_out_}, {"errors": errors, "rows": len(TEST)}


def errors_of(cli, *arguments):
    code, printed, error = cli("data", *arguments, "--json")
    assert (code, error) == (0, "")
    found = json.loads(printed)
    return [(row["leave_one_out"], row.get("test")) for row in (*found["kernels"], found["sum"])]


@pytest.mark.parametrize(
    "test",
    [
        table(TEST),
        table(TEST, order=(3, 2, 0, 1)),
        table(TEST, titles=()),
        table(TEST[::-1], separator=";").upper().replace(".", ","),
    ],
    ids=["plain", "other order", "no header", "as a spreadsheet saves it"],
)
def test_the_errors_are_the_classifiers(cli, write, test):
    files = write(table(TRAIN), "train.csv"), "--test", write(test, "test.csv")
    assert errors_of(cli, *files, *OPTIONS) == list(expected())


@pytest.mark.parametrize("row", TEST[:4])
def test_a_test_file_of_one_row_needs_no_header(cli, write, row):
    training = write(table(TRAIN), "train.csv")
    titled, bare = (
        errors_of(cli, training, "--test", write(text, "test.csv"), *OPTIONS)
        for text in (table([row]), table([row], titles=()))
    )
    assert titled == bare


def test_two_classes_are_picked_from_both_files(cli, write, refusal):
    files = write(table(range(70)), "train.csv"), "--test", write(table(range(70, 120)), "test.csv")
    assert errors_of(cli, *files, *OPTIONS, "--classes", "Dog, cat") == list(expected())
    assert "--classes A,B picks two" in refusal(*files)
    assert "no column holds both" in refusal(*files, "--classes", "cat,fox")
    assert "no row is in the class fox" in refusal(
        *files, "--classes", "cat,fox", "--label", "kind"
    )
    assert "not two different classes" in refusal(*files, "--classes", "cat")


def test_classes_that_two_columns_hold_are_not_guessed(write, refusal):
    path = write("3,1,8\n8,5,3\n1,2,3\n3,7,0\n8,4,8\n", "digits.csv")
    assert "column 1 or column 3; say which with --label" in refusal(path, "--classes", "3,8")


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (table(range(70, 120)), "is in the class eel, which the training file does not have"),
        (table(TEST, titles=("u", "x", "w", "kind")), "no columns are called 'v'"),
        (table(TEST, order=(0, 1, 3), titles=()), "it has 3 columns, but the training file has 4"),
        (table(TEST) + "1,,2,cat\n", "column 2 (v) has no value"),
    ],
    ids=["class", "title", "width", "value"],
)
def test_a_test_file_that_does_not_match_is_refused(write, refusal, test, message):
    error = refusal(write(table(TRAIN), "train.csv"), "--test", write(test, "test.csv"))
    assert "test.csv" in error and message in error


@pytest.mark.parametrize("first", [0, 1])
def test_sparse_files_give_what_tables_give(cli, write, first):
    def sparse(rows):
        return "".join(
            f"{Y[k]} " + " ".join(f"{j}:{x}" for j, x in enumerate(X[k], first)) + "\n"
            for k in rows
        )

    files = write(sparse(TRAIN), "train.svm"), "--test", write(sparse(TEST), "test.svm")
    assert errors_of(cli, *files, *OPTIONS) == list(expected())


@pytest.mark.parametrize("test", ["1 1:2\n-1 1:-2\n1 1:-1\n", "1 1:2 4:1\n-1 1:-2\n1 1:-1\n"])
def test_a_sparse_test_file_may_have_fewer_features_or_more(cli, write, test):
    train = write("1 1:1\n-1 1:-1\n1 1:2 2:0.5\n", "train.svm")
    found = errors_of(cli, train, "--test", write(test, "test.svm"), "--kernel", "linear")
    assert found[0][1] == {"errors": 1, "rows": 3}


def test_sparse_files_that_count_from_0_and_from_1_are_refused(write, refusal):
    files = write("1 0:1 1:1\n-1 0:-1\n", "zero.svm"), write("1 1:1 2:1\n-1 1:-1\n", "one.svm")
    for train, test in (files, files[::-1]):
        assert "number the features alike in both" in refusal(train, "--test", test)


def test_a_misspelt_class_is_not_taken_for_another_class(cli, write, refusal):
    train, test = write(table(range(70)), "train.csv"), table(range(70, 120))
    misspelt = write(test.replace("dog", "dgo", 1), "test.csv")
    assert "in the class dgo" in refusal(train, "--test", misspelt, "--classes", "cat,dog")
    assert "left out: dgo (1), eel (" in cli("data", misspelt, *OPTIONS, "--classes", "cat,dog")[1]


def test_a_decimal_mark_is_not_forced_on_a_file_that_was_saved_in_another_way(write, refusal):
    train = write("a;label\n1,250;x\n-1,250;y\n", "train.csv")
    test = write("a,label\n1.250,x\n-1.250,y\n", "test.csv")
    assert "--decimal applies to both" in refusal(train, "--test", test, "--decimal", "comma")


def test_the_answer_comes_first_and_a_vacuous_bound_is_called_so(cli, write):
    _, printed, _ = cli("data", write(table(TRAIN)), "--kernel", "rbf:gamma=0.5", "--standardise")
    assert (
        printed.index("In short")
        < printed.index("gets at most")
        < printed.index("With a hard margin")
    )
    assert (
        "Of the 2 Rademacher bounds below, 1 is vacuous" in printed
        and printed.count("(vacuous)") == 1
    )
    _, printed, _ = cli("data", write("a,b,label\n1,0,x\n0,1,y\n"), "--kernel", "linear")
    assert "only a vacuous bound on its leave-one-out errors: all 2 rows" in printed
