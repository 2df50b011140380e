import json
import os
import signal
import subprocess
import sys
import time
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

import pytest

from proofs import appendix_b, trees
from proofs.contents import CLAIMS
from tests.helpers import ROOT, run_verify, verify_command
from verify.cli import console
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
    assert "from 1: 3 at depth 2, 2 at depth 3. Deep enough." in cli("tree", 5)[1]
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


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a device that is always full")
def test_output_that_cannot_be_written_is_a_failure_and_no_falsehood():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            verify_command("list"), stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (
        done.returncode == 4 and done.stderr.startswith("error: ") and done.stderr.count("\n") == 1
    )


def test_a_fault_of_ours_never_exits_with_1(cli, monkeypatch):
    monkeypatch.delenv("VERIFY_TRACEBACK", raising=False)
    monkeypatch.setattr("verify.cli.checking.list_claims", lambda _: [][0])
    code, _, err = cli("list")
    assert code == 4 and "IndexError" in err


def children_of(process):
    tasks = Path(f"/proc/{process.pid}/task")
    return [int(pid) for task in tasks.iterdir() for pid in (task / "children").read_text().split()]


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    return False


def soon(condition):
    return any(condition() or time.sleep(0.02) for _ in range(1500))


@pytest.mark.skipif(sys.platform != "linux", reason="it looks for processes in /proc")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.parametrize("command", [["all"], ["recheck", ROOT / "reports"]], ids=lambda x: x[0])
def test_a_signal_leaves_no_process_no_traceback_and_no_file(tmp_path, name, command):
    with subprocess.Popen(
        verify_command(*command), cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as process:
        assert soon(lambda: children_of(process))
        workers = children_of(process)
        process.send_signal(getattr(signal, name))
        assert "Traceback" not in process.communicate()[1] and process.returncode not in (0, 1)
    assert soon(lambda: not any(map(is_running, workers))) and not list(tmp_path.iterdir())


def test_long_work_shows_progress_but_not_beside_json(capsys, monkeypatch):
    monkeypatch.setattr(console, "PIPED_SECONDS", 0.01)
    with console.progress(Namespace(json=False)) as say:
        say("Working\x1b")
        assert soon(lambda: "s] Working?" in capsys.readouterr().err)
    capsys.readouterr()
    with console.progress(Namespace(json=True)):
        time.sleep(0.05)
    assert capsys.readouterr().err == ""


def test_a_misspelt_command_gets_a_suggestion(cli):
    code, _, err = cli("chekc")
    assert code == 2 and "maybe you meant 'check'" in err
