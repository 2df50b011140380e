import json
import re
import shutil

import pytest

from tests.helpers import ROOT
from tests.helpers.github import check_github_math
from verify.errors import BadInput
from verify.report import folder
from verify.report.markdown import SIGNATURE, escape, mermaid, verbatim


def test_every_page_keeps_to_githubs_rules(fresh_reports):
    pages = list(fresh_reports.glob("*.md"))
    assert len(pages) > 12
    for path in pages:
        page = path.read_text(encoding="utf-8")
        check_github_math(page)
        assert str(ROOT) not in page
        for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"\$`[^`]+`\$", "", page)):
            assert (fresh_reports / target).is_file(), (path.name, target)


def test_the_committed_reports_are_current(fresh_reports):
    """If this fails, run `make report` and commit the result."""

    def verdicts_and_statements(where):
        results = json.loads((where / "results.json").read_text())
        for row in [results, *results["claims"]]:
            del row["sha256"]  # the falsifier's draws may change with Hypothesis's version
        pages = [(where / row["report"]).read_text(encoding="utf-8") for row in results["claims"]]
        return results, [re.findall(r"(?ms)^## Statement$.*?(?=^## )", page) for page in pages]

    assert verdicts_and_statements(ROOT / "reports") == verdicts_and_statements(fresh_reports)


def test_text_stays_text():
    hostile = "<b>*a*</b> | $x$ [l](u) `c`\n# h"
    assert escape(hostile) == r"\<b\>\*a\*\</b\> \| \$x\$ \[l\](u) \`c\` \# h"
    assert mermaid('a"]; b<i>') == "a#34;#93;#59; b#60;i#62;"
    assert verbatim("```\nx") == "````text\n```\nx\n````"


def test_a_file_that_is_not_ours_is_never_replaced(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(BadInput, match="not written by verify"):
        folder.save(tmp_path, {"page.md": b"new", "README.md": b"new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"README.md": "mine"}


def test_an_interrupted_save_leaves_the_earlier_report_whole(tmp_path, monkeypatch):
    old = {"a.md": SIGNATURE.encode() + b"old", "b.md": SIGNATURE.encode() + b"old"}
    folder.save(tmp_path, old)
    (tmp_path / "notes.txt").write_bytes(b"mine")
    write = type(tmp_path).write_bytes

    def interrupted(path, content):
        if content == b"second":
            raise KeyboardInterrupt
        write(path, content)

    monkeypatch.setattr(type(tmp_path), "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        folder.save(tmp_path, {"a.md": b"first", "b.md": b"second"})
    assert {p.name: p.read_bytes() for p in tmp_path.iterdir()} == old | {"notes.txt": b"mine"}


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
