import json
from fractions import Fraction

import pytest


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
