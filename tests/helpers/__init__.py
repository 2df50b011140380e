"""What several test files share."""

import os
import subprocess
import sys
from pathlib import Path

from verify.authoring import Claim
from verify.claims.runner import check_claims

EFFORT = int(os.environ.get("VERIFY_EFFORT", "1"))  # multiplies the number of generated cases
ROOT = Path(__file__).resolve().parents[2]


def verify_command(*arguments):
    return [sys.executable, "-m", "verify", *map(str, arguments)]


def run_verify(*arguments, **options):
    """Run a command in a process of its own."""
    return subprocess.run(
        verify_command(*arguments), capture_output=True, text=True, check=False, **options
    )


def result_of(shows, given=(), body=lambda: None, **trials):
    """The result of a claim with this one part."""
    claim = Claim("claim", "A claim")
    claim.proves(given=given, shows=shows, **trials)(body)
    return check_claims(claim)[0]
