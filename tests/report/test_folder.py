import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers import ROOT
from verify.errors import BadInput
from verify.report import folder
from verify.report.rendering import SIGNATURE


def save(where, files, subject=folder.CLAIMS):
    digests = {name: folder.digest(content) for name, content in files.items()}
    folder.save(where, files, {"format": 1, "subject": subject, "sha256": digests})


def contents(where):
    return {path.name: path.read_bytes() for path in where.iterdir() if path.name != "results.json"}


@pytest.mark.parametrize("name", ["README.md", "page.md", "results.json"])
@pytest.mark.parametrize(
    "text", ["mine", "Written by verify", SIGNATURE, '{"format": 1, "claims": []}']
)
def test_a_file_that_is_not_ours_is_never_replaced(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(BadInput, match="not written by verify"):
        save(tmp_path, {"page.md": b"new", "README.md": b"new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: text}


def test_a_page_that_the_user_has_changed_is_theirs(tmp_path):
    save(tmp_path, {"README.md": b"ours\n"})
    (tmp_path / "README.md").write_bytes(b"ours\r\n")  # as git may check it out
    save(tmp_path, {"README.md": b"ours again\n"})
    (tmp_path / "README.md").write_bytes(b"my notes")
    with pytest.raises(BadInput, match="has been changed"):
        save(tmp_path, {"README.md": b"new"})


def test_pages_of_earlier_runs_stay_and_stay_ours(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    for files in ({"a.md": b"1"}, {"b.md": b"2"}, {"c.md": b"3"}, {"a.md": b"4"}):
        save(tmp_path, files)
    assert contents(tmp_path) == {"notes.txt": b"mine", "a.md": b"4", "b.md": b"2", "c.md": b"3"}


def test_runs_into_one_folder_take_turns(tmp_path):
    reports = [{f"{k}.md": bytes([run]) * 50_000 for k in range(200)} for run in range(4)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda files: save(tmp_path, files), reports))
    listed = json.loads((tmp_path / "results.json").read_bytes())["sha256"]
    assert contents(tmp_path) in reports
    assert listed == {name: folder.digest(content) for name, content in contents(tmp_path).items()}


def test_a_save_that_fails_leaves_the_earlier_report_whole(tmp_path):
    save(tmp_path, old := {"a.md": b"old"})
    with pytest.raises(BadInput, match="cannot write"):
        save(tmp_path, {"a.md": b"new", "no/such/b.md": b"new"})
    assert contents(tmp_path) == old


def test_the_papers_report_is_not_spoilt_by_another_command(cli, tmp_path):
    copy = shutil.copytree(ROOT / "reports", tmp_path / "copy")
    for command in (
        ["prove", "q(K1) > 0"],
        ["check", "exponents"],
        ["data", ROOT / "docs/examples/rings.csv"],
    ):
        code, _, err = cli(*command, "--out", copy)
        assert code == 2 and "whole paper" in err
    assert (copy / "results.json").read_bytes() == (ROOT / "reports/results.json").read_bytes()


@pytest.mark.parametrize(
    "stored, command",
    [
        ("format-1", ["best", "q(K1+K2) <= c*q(K1)"]),
        ("format-1-data", ["data", ROOT / "docs/examples/rings.csv", "--kernel=rbf"]),
    ],
)
def test_a_report_of_the_first_release_can_be_replaced(cli, tmp_path, stored, command):
    copy = shutil.copytree(ROOT / "tests/stored" / stored, tmp_path / "copy")
    assert cli(*command, "--out", copy)[0] == 0
    assert "subject" in json.loads((copy / "results.json").read_bytes())
