"""The manual's examples run, and say what it says that they do."""

import doctest
import re
import shlex

import pytest

from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        (page, block)
        for page in PAGES
        for block in re.findall(
            rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8")
        )
    ]


COMMANDS = [run for _, block in blocks("console") for run in block.split("$ python -m verify ")[1:]]


@pytest.mark.parametrize("run", COMMANDS, ids=lambda run: run[:40])
def test_a_command_prints_these_lines_in_this_order(cli, monkeypatch, run):
    monkeypatch.chdir(ROOT)
    command, *expected = run.splitlines()
    code, out, _ = cli(*shlex.split(command))
    pieces = [re.escape(line.removesuffix("…")) for line in expected if line != "…"]
    assert code in (0, 1) and pieces and re.search(".*".join(pieces), out, re.DOTALL), out


@pytest.mark.parametrize("page, block", blocks("pycon"), ids=lambda each: getattr(each, "name", ""))
def test_python_sessions(page, block):
    test = doctest.DocTestParser().get_doctest(block, {}, page.name, None, 0)
    assert test.examples and not doctest.DocTestRunner().run(test).failed


def test_quoted_code_is_in_the_examples():
    examples = "".join(
        path.read_text(encoding="utf-8") for path in (ROOT / "docs/examples").glob("*.py")
    )
    assert blocks("python") and all(block in examples for _, block in blocks("python"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\(([\w./-]+)\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_readmes_verdicts_are_the_reports():
    def rows(path):
        return set(
            re.findall(
                r"(?m)^\| \[([\w-]+)\]\(\S+\) \| (\w+) \| (\S+) \|",
                path.read_text(encoding="utf-8"),
            )
        )

    assert len(rows(ROOT / "README.md")) > 10
    assert rows(ROOT / "README.md") <= rows(ROOT / "reports/README.md")


def test_the_trusted_codes_size_is_as_stated():
    lines = sum(
        len(path.read_bytes().splitlines()) for path in (ROOT / "verify/logic").glob("*.py")
    )
    assert f"{lines:,} lines" in (ROOT / "docs/trust.md").read_text(encoding="utf-8")


def test_the_tutorials_blocks_are_the_whole_of_its_example():
    def code(text):
        return [line for line in text.splitlines() if line and not line.startswith(("#", '"""'))]

    typed = "".join(block for page, block in blocks("python") if page.name == "tutorial.md")
    assert code(typed) == code((ROOT / "docs/examples/classics.py").read_text(encoding="utf-8"))


def test_the_examples_of_steps_pass(cli):
    assert cli("check", ROOT / "docs/examples/steps.py")[0] == 0
