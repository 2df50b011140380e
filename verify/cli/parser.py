"""The commands and their options."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from .file_options import add_file_options

MAX_DIGITS = 10_000
MAX_TREE = 1_000_000
SYNTAX = """syntax:
  q(K1 + 2*K2)   αᵀKα of the hard-margin SVM; a kernel's name starts with K
  q(K1, C=1/2)   the same with slack, and l1(K1, C=1/2) is ‖α‖₁
  with numbers, + - * /, whole powers, max, min, and one of <= >= == < >"""
EXIT_CODES = """exit codes:
  0  every claim is settled the way its author set out to show
  1  a claim offered as true is false, or some evidence was rejected
  2  bad usage or input
  3  undecided, or out of time"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}\nSee `{self.prog} --help`.\n")


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 30 and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {low} to {high:,}"
            )
        return int(text)

    return read


def build_parser() -> Parser:
    parser = Parser(
        prog="python -m verify",
        description="Machine-check 'Optimality Implies Kernel Sum Classifiers are Statistically "
        "Efficient'.\nPASS is a proof for all sizes; FAIL is an exact counterexample.",
        epilog=f"example:\n  python -m verify all\n\n{EXIT_CODES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, run: str, job: str, example: str) -> Any:
        made = commands.add_parser(
            name,
            help=job,
            description=job,
            epilog=f"example:\n  {parser.prog} {name} {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        made.add_argument(
            "--json", action="store_true", help="print one JSON object and nothing else"
        )
        made.set_defaults(run=run)
        return made

    def out(made: Any, default: str | None = None) -> None:
        made.add_argument(
            "--out",
            type=Path,
            default=default,
            metavar="DIR",
            help="write the report here" + f" (default: {default})" * bool(default),
        )

    def digits(made: Any) -> None:
        made.add_argument(
            "--digits",
            type=whole_number(5, MAX_DIGITS),
            default=50,
            help="digits of the numeric solves (default: 50)",
        )

    everything = command(
        "all",
        "claims:check_all",
        "check the whole paper and write the reports",
        "--out reports --digits 100",
    )
    check = command(
        "check",
        "claims:check",
        "check some of the paper's claims, or a file of your own",
        "lemma-1 theorem-6",
    )
    check.add_argument(
        "claims", nargs="+", metavar="ID | FILE.py", help="ids from `list`, or a file"
    )
    for made, default in ((everything, "reports"), (check, None)):
        out(made, default)
        digits(made)
        made.add_argument(
            "--seed",
            type=whole_number(0, 2**64),
            default=0,
            help="seed of the falsifier and the data (default: 0)",
        )

    for name, job, example in [
        ("prove", "prove or refute an inequality between SVMs", "q(K1+K2) <= (q(K1)+q(K2))/4"),
        ("best", "find the best constant c in an inequality", "q(K1+K2) <= c*(q(K1)+q(K2))"),
    ]:
        made = command(name, f"conjectures:{name}", job, f'"{example}"\n\n{SYNTAX}')
        made.add_argument("inequality", metavar="INEQUALITY", help="in quotes")
        out(made)

    data = command(
        "data",
        "data:data",
        "evaluate the theorems on your own data",
        "docs/examples/rings.csv --kernel rbf:gamma=0.5 --kernel poly:degree=2,coef0=1",
    )
    data.add_argument(
        "file", metavar="FILE", type=Path, help="CSV, TSV, LIBSVM, .npy or .npz, with two classes"
    )
    data.add_argument(
        "--kernel",
        action="append",
        default=[],
        metavar="SPEC",
        help="linear, cosine, rbf:gamma=0.1 or poly:degree=2,gamma=1,coef0=1; any takes "
        "columns=1-4+7; repeatable (default: a family scaled to the data)",
    )
    data.add_argument(
        "--gram",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a kernel matrix, without labels; repeatable",
    )
    add_file_options(data)
    data.add_argument(
        "-C", metavar="VALUE", help="allow slack, with this penalty (default: a hard margin)"
    )
    data.add_argument(
        "--standardise",
        "--standardize",
        action="store_true",
        help="give each feature mean 0 and variance 1",
    )
    data.add_argument(
        "--time-limit",
        type=whole_number(1, 10**6),
        default=60,
        metavar="SECONDS",
        help="for each solve, after which its bracket so far is given (default: 60)",
    )
    digits(data)
    out(data)

    recheck = command(
        "recheck", "recheck:recheck", "replay the evidence saved with a report", "reports"
    )
    recheck.add_argument("folder", metavar="DIR", type=Path, help="a folder that --out wrote")

    command("list", "claims:list_claims", "list the paper's claims", "--json")
    tree = command(
        "tree", "tree:show", "draw Theorem 3's tree for M kernels beside Appendix B's", "5"
    )
    tree.add_argument(
        "m", metavar="M", type=whole_number(1, MAX_TREE), help="the number of kernels"
    )
    return parser
