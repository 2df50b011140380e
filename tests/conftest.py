import json
from fractions import Fraction

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from .helpers import EFFORT, run_verify

settings.register_profile(
    "seeded",
    max_examples=60 * EFFORT,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process: returns its exit code, output and error output."""
    from verify.cli import main

    monkeypatch.delenv("COLUMNS", raising=False)  # which would fold the tables

    def run(*arguments):
        try:
            code = main(list(map(str, arguments)))
        except SystemExit as stop:
            code = stop.code
        return (code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def fresh_reports(tmp_path_factory, worker_id):
    """What `all` writes, made once however many workers there are."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "fresh-reports"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            done = run_verify("all", "--json", "--out", folder)
            assert (done.returncode, done.stderr) == (0, "")
            assert json.loads(done.stdout) == json.loads((folder / "results.json").read_text())
    return folder


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a name, and return the path."""

    def save(content, name="points.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def q_of(cli):
    """Run `data` on a file, and return q. Tests keep its denominator below a million."""

    def run(path, *options, kernel=("--kernel", "linear")):
        code, out, err = cli("data", path, *kernel, *options, "--json")
        assert (code, err) == (0, "")
        lower = Fraction(json.loads(out)["sum"]["q"]["lower"])
        assert abs(lower - lower.limit_denominator()) < Fraction(1, 10**40)
        return lower.limit_denominator()

    return run


@pytest.fixture
def refusal(cli):
    """Run `data` on a file that it must refuse, and return the message."""

    def run(path, *options):
        code, out, err = cli("data", path, *options)
        assert (code, out) == (2, "")
        return err

    return run
