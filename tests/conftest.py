import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

EFFORT = int(os.environ.get("VERIFY_EFFORT", "1"))  # multiplies the number of generated cases
ROOT = Path(__file__).resolve().parents[1]

settings.register_profile(
    "seeded",
    max_examples=60 * EFFORT,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def run_verify(*arguments, cwd=None, env=None):
    command = [sys.executable, "-m", "verify", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)


@pytest.fixture
def cli(capsys):
    """Run a command in this process: returns its exit code, output and error output."""
    from verify.cli import main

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
