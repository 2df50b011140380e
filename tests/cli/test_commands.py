import json
import os

import pytest

from proofs import appendix_b, trees
from proofs.contents import CLAIMS
from tests.helpers import run_verify
from verify.logic.terms import Number
from verify.logic.values import value


def test_list(cli):
    code, out, _ = cli("list", "--json")
    assert code == 0
    assert [row["id"] for row in json.loads(out)["claims"]] == [claim.id for claim in CLAIMS]


def test_tree(cli):
    assert json.loads(cli("tree", 5, "--json")[1]) == {
        "format": 1,
        "m": 5,
        "depths": [3, 3, 2, 2, 2],
        "appendix_b": {"zero_based": [3, 3, 3, 3, 1], "one_based": [2, 3, 3, 2, 2]},
    }
    assert json.loads(cli("tree", 8, "--json")[1])["appendix_b"]["one_based"] is None
    assert "K4 (too shallow)" in cli("tree", 5)[1]
    assert "1 at depth 0" in cli("tree", 1)[1]


@pytest.mark.parametrize("size", range(1, 20))
def test_the_drawn_trees_have_the_depths_that_the_claim_speaks_of(size):
    for first in (0, 1):
        tree = trees.by_labels(size, first)
        for label, depth in trees.leaves(tree) if tree is not None else ():
            formula = appendix_b.depth(
                label, first, first + size - 1, Number(trees.label_length(size))
            )
            assert value(formula, {}) == depth
    assert min(depth for _, depth in trees.leaves(trees.balanced(size))) == size.bit_length() - 1


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["check", "theorem2"], "Did you mean theorem-2?"),
        (["check", "missing.py"], "no file"),
        (["tree", "0"], "whole number"),
        (["tree", "10000000000"], "whole number"),
        (["all", "--digits", "x"], "whole number"),
        (["all", "--out", os.devnull + "/reports"], "cannot write"),
        ([], "COMMAND"),
    ],
)
def test_bad_usage_gets_one_clear_message(cli, arguments, message):
    code, out, err = cli(*arguments)
    assert (code, out) == (2, "")
    assert message in err


def test_check_writes_nothing_unasked_and_ignores_a_local_proofs_folder(tmp_path):
    (tmp_path / "proofs").mkdir()
    (tmp_path / "proofs/__init__.py").write_text("raise SystemExit('the wrong proofs')")
    done = run_verify(
        "check",
        "lemma-3-printed-dual",
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "FAIL" in done.stdout and "alpha^TKalpha" in done.stdout
    assert [path.name for path in tmp_path.rglob("*")] == ["proofs", "__init__.py"]


def test_the_same_seed_gives_the_same_bytes(tmp_path):
    def written(hash_seed):
        out = tmp_path / hash_seed
        run_verify("check", "lemma-1", "--out", out, env=os.environ | {"PYTHONHASHSEED": hash_seed})
        return {path.relative_to(out): path.read_bytes() for path in out.rglob("*.*")}

    first = written("1")
    assert len(first) > 4 and first == written("2")
