"""Formats, encodings and limits."""

import gzip
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from verify.data import formats, table
from verify.data.datasets import load, load_gram
from verify.data.table import Reading
from verify.errors import BadInput
from verify.svm.api import MAX_ROWS

CSV = "a,b,kind\n0.1,0,yes\n-0.1,0,no\n0.3,1.5,yes\n"
LIBSVM = "#\n+1 qid:3 1:0.1 \n\n-1 qid:3 1:-0.1 # why\n+1 qid:3 1:0.3 2:1.5\n"
ARFF = """% Three points
@RELATION toy
@ATTRIBUTE 'a real one'\tREAL
@attribute b numeric
@attribute kind {no, yes}
@data
0.1, 0, 'yes'
% A sparse row
{0 -0.1}
0.3,1.5,yes
"""


@pytest.mark.parametrize("content, extension", [(CSV, ".csv"), (LIBSVM, ".svm"), (ARFF, ".arff")])
def test_each_format_gives_the_decimals_that_were_typed(write, q_of, content, extension):
    for name in ("a" + extension, "b" + extension.upper(), "c", "d.txt", "e.data"):
        assert q_of(write(content, name)) == 100


def test_the_extension_chooses_and_the_option_overrides(write, q_of, refusal):
    assert "--format" in refusal(write(LIBSVM, "a.csv"))
    assert q_of(write(LIBSVM, "a.csv"), "--format", "libsvm") == 100
    assert "row 1 is not in LIBSVM's format" in refusal(write(CSV, "a.svm"))
    assert q_of(write(CSV, "a.svm"), "--format", "csv") == 100


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_times_of_day_are_not_libsvm(write, q_of, name):
    content = "id\ttime\tx\tlabel\n1\t10:30\t2\ta\n2\t11:45\t-1\tb\n3\t12:00\t3\ta\n"
    assert q_of(write(content, name), "--drop", "time") == 1


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("title", ["größe", "é", "prix €", "°C"])
def test_a_title_can_be_named_in_any_encoding(write, encoding, title):
    path = write(CSV.replace("a,b", f"a,{title}").encode(encoding))
    assert load(path, Reading(drop=[title])).features.floats.shape == (3, 1)


@pytest.mark.parametrize(
    "content, q",
    [
        ("1 0:0.1\n2 0:-0.1\n1 0:0.3 1:1.5\n", 100),
        ("1 0:3 1:0.5 5:1\n-1 0:2 1:-1.5 4:2\n1 0:5 3:2.5\n", Fraction(2, 5)),
    ],
)
def test_libsvm_may_count_from_zero(write, q_of, content, q):
    assert q_of(write(content, "a.svm")) == q


@pytest.mark.parametrize(
    "content, q",
    [
        ("1 0:1 1:0.25 2:-0.25\n-1 0:2 1:-0.25 2:0.25\n", 4),
        ("1 0:2 2:1\n-1 0:1 1:2\n", Fraction(3, 2)),
        ("1 0:1 1:2 2:0\n1 0:1 1:2 2:0\n-1 0:2 1:0 2:1\n", Fraction(3, 2)),
        ("1 0:1 1:2 2:1 3:0\n-1 0:3 1:0 2:0 3:4\n", Fraction(3, 4)),
    ],
)
def test_a_precomputed_kernel_is_a_gram_matrix(write, q_of, content, q):
    assert q_of(write(content, "a.svm"), kernel=()) == q


def test_an_asymmetric_precomputed_kernel_is_asked_about(write, refusal):
    path = write("1 0:1 1:2 2:1\n-1 0:2 1:0 2:4\n", "a.svm")
    assert "--keep 1" in refusal(path)
    assert load(path, Reading(keep=["1"])).features.floats.shape == (2, 3)


@pytest.mark.parametrize(
    "content, name, message",
    [
        ("1 1:1 2:2\n\n1 2:3 1:1\n-1 1:2\n", "a.svm", "row 3 is not in LIBSVM's format"),
        ("1 1:nan\n-1 1:1\n", "a.svm", "row 1, column 1"),
        ("1 2000000000:1\n-1 1:1\n", "a.svm", "limit"),
        ("1 0:1 1:1 2:0\n-1 0:2 1:0 2:1\n1 0:3 1:1 2:1\n", "a.svm", "precomputed"),
        ("1 0:1 1:2 2:1\n-1 0:2 2:4\n", "a.svm", "not symmetric"),
        ("", "a.svm", "none"),
        (ARFF.replace("1.5", "?"), "a.arff", "row 10, column 2 (b) has no value"),
        (ARFF.replace("1.5,", ""), "a.arff", "row 10 is not valid ARFF"),
        (ARFF.replace("1.5,", "5%"), "a.arff", "row 10 is not valid ARFF"),
        (ARFF.partition("0.1")[0], "a.arff", "no column is left"),
        (gzip.compress(CSV.encode(), mtime=0), "a.csv.gz", "not text"),
        (b"PK\3\4 and no more", "a.npz", "NumPy cannot read it"),
    ],
)
def test_a_mistake_is_named(write, refusal, content, name, message):
    assert message in refusal(write(content, name))


def test_an_archive_holds_matching_arrays_x_and_y(tmp_path, refusal):
    np.savez(tmp_path / "names.npz", a=np.eye(2), b=np.eye(2))
    np.savez(tmp_path / "sizes.npz", X=np.eye(2), y=[0, 1, 1])
    assert "X and y" in refusal(tmp_path / "names.npz")
    assert "2 rows of data but 3 labels" in refusal(tmp_path / "sizes.npz")
    assert "no such file" in refusal(tmp_path / "absent.npz")


@pytest.mark.parametrize(
    "content",
    [
        "2 0 0\n0 1 0\n0 0 4\n",
        "0,1,2\n2,0,0\n0,1,0\n0,0,4\n",
        ",0,1,2\n0,2,0,0\n1,0,1,0\n2,0,0,4\n",
        '"","1","2","3"\n"1",2,0,0\n"2",0,1,0\n"3",0,0,4\n',
        '"1" "2" "3"\n"1" 2 0 0\n"2" 0 1 0\n"3" 0 0 4\n',
        "name,p,q,r\np,2,0,0\nq,0,1,0\nr,0,0,4\n",
    ],
)
def test_a_gram_matrix_may_have_titles(write, q_of, content):
    gram = write(content, "gram.csv")
    assert q_of(write("1\n-1\n1\n", "y.txt"), "--gram", gram, kernel=()) == Fraction(7, 4)
    with pytest.raises(BadInput, match="3 × 3, but there are 2 labels"):
        load_gram(gram, 2)


@pytest.mark.parametrize(
    "content", ["a\nb\na\n", "kind\nis a\nb\nis a\n", "id,kind\np,a\nq,b\nr,a\n"]
)
def test_a_file_may_hold_only_labels(write, content):
    labels = load(write(content), Reading(), with_features=False).labels
    assert (labels * labels[0]).tolist() == [1, -1, 1]


def test_the_limit_on_rows(write):
    rows = "x,kind\n" + "0.5,a\n1.5,b\n" * (MAX_ROWS // 2)
    assert len(load(write(rows), Reading()).rows) == MAX_ROWS
    with pytest.raises(BadInput, match="the limit is 100,000 rows"):
        load(write(rows + "2.5,a\n"), Reading())


@pytest.mark.parametrize("name", ["a.csv", "a.svm", "a.arff"])
def test_a_million_rows_are_refused_before_they_are_decoded(write, refusal, monkeypatch, name):
    monkeypatch.delattr(formats, "chardet")
    assert "the limit is 100,000 rows" in refusal(write("1 1:1\n" * 10**6, name))


@pytest.mark.parametrize("content, name", [(CSV, "a.csv"), (LIBSVM, "a.svm"), (ARFF, "a.arff")])
def test_the_limit_on_numbers(write, monkeypatch, content, name):
    monkeypatch.setattr(table, "MAX_CELLS", 6)
    assert load(write(content, name), Reading()).features.floats.size == 6
    monkeypatch.setattr(table, "MAX_CELLS", 5)
    with pytest.raises(BadInput, match="too large"):
        load(write(content, name), Reading())


def test_the_limit_on_bytes(write, monkeypatch):
    monkeypatch.setattr(formats, "MAX_TEXT_BYTES", len(CSV))
    assert load(write(CSV), Reading()).rows == [2, 3, 4]
    with pytest.raises(BadInput, match="larger than"):
        load(write(CSV + "\n"), Reading())


def test_a_table_is_read_without_scikit_learn(write):
    script = (
        "import pathlib, sys; from verify.data import datasets, table;"
        "datasets.load(pathlib.Path(sys.argv[1]), table.Reading());"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, write(CSV)], check=False).returncode == 0


def test_a_bad_cell_does_not_make_a_gram_matrix_titled(write):
    with pytest.raises(BadInput, match=r"row 1, column 1 has no value$"):
        load_gram(write("NaN,0\n0,1\n"), 2)


def test_the_limit_on_an_archive(tmp_path, monkeypatch):
    np.savez_compressed(tmp_path / "a.npz", X=np.eye(2), y=np.arange(2.0))
    unpacked = 2 * 128 + 6 * 8  # two headers and six floats
    monkeypatch.setattr(formats, "MAX_ARRAY_BYTES", unpacked)
    assert load(tmp_path / "a.npz", Reading()).rows == [1, 2]
    monkeypatch.setattr(formats, "MAX_ARRAY_BYTES", unpacked - 1)
    with pytest.raises(BadInput, match="holds more than"):
        load(tmp_path / "a.npz", Reading())


@pytest.mark.parametrize("names", [("X", "Y"), ("data", "target"), ("arr_1", "arr_0")])
def test_an_archive_s_arrays_are_told_by_name_or_by_shape(tmp_path, q_of, names):
    np.savez(tmp_path / "a.npz", **dict(zip(names, ([[0.5], [-0.5]], [0, 1]), strict=True)))
    assert q_of(tmp_path / "a.npz") == 4


@pytest.mark.parametrize(
    "encoding, labels", [("shift_jis", "アヂン"), ("cp1250", "ą12"), ("cp866", ["1а", "1", "2"])]
)
def test_another_code_page_keeps_its_classes_apart(write, refusal, encoding, labels):
    rows = [f"{k}.5,{label}\n".encode(encoding) for k, label in enumerate(labels)]
    assert "two classes" in refusal(write(b"x,kind\n" + b"".join(rows)))
    assert len(load(write(b"x,kind\n" + b"".join(rows[:2])), Reading()).classes) == 2


def test_a_letter_of_another_code_page_is_not_padding(write, refusal):
    assert "not a finite number" in refusal(write(CSV.replace("1.5", "15а").encode("cp866")))


@pytest.mark.parametrize("content", ["1,250;0\n0;1,250\n", "1,x\n0,1\n", LIBSVM])
def test_no_option_is_advised_for_a_gram_matrix(write, content):
    with pytest.raises(BadInput) as error:
        load_gram(write(content), 2)
    assert " --" not in str(error.value)


def test_a_spreadsheet_s_empty_rows_are_not_counted(write):
    assert load(write(CSV + ",,\n" * 5 * MAX_ROWS), Reading()).rows == [2, 3, 4]
