"""The commands and their options."""

import argparse
import re
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from ..claims.paper import Command, Paper, Settings
from ..errors import printable
from .loading import BUNDLED

MAX_DIGITS = 10_000
CONJECTURE_SECONDS = 20
ROCQ_SECONDS = 900
SYNTAX = """syntax:
  q(K1 + 2*K2)   αᵀKα of the hard-margin SVM; a kernel's name starts with K
  q(K1, C=1/2)   the same with slack, and l1(K1, C=1/2) is ‖α‖₁
  with numbers, + - * /, whole powers, max, min, and one of <= >= == < >"""
EXIT_CODES = """exit codes:
  0  every claim is settled the way its author set out to show
  1  a claim offered as true is false, or some evidence was rejected
  2  bad usage or input
  3  undecided, or out of time
  4  verify itself failed, or could not write its output"""


class Parser(argparse.ArgumentParser):
    """A parser whose complaint is one line, and a pointer to the help."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {printable(message)}\nSee `{self.prog} --help`.\n")


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """The type of an option that is a whole number from `low` to `high`."""

    def read(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 30 and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {low} to {high:,}"
            )
        return int(text)

    return read


def add_out(command: argparse.ArgumentParser, default: str | None = None) -> None:
    """Give a command the option --out."""
    summary = "write the report here" + f" (default: {default})" * bool(default)
    command.add_argument("--out", type=Path, default=default, metavar="DIR", help=summary)


def add_digits(command: argparse.ArgumentParser) -> None:
    """Give a command the option --digits."""
    summary = "digits of the numeric solves (default: %(default)s)"
    command.add_argument(
        "--digits", type=whole_number(5, MAX_DIGITS), default=Settings.digits, help=summary
    )


def add_time_limit(command: argparse.ArgumentParser, default: float | None, note: str = "") -> None:
    """Give a command the option --time-limit."""
    summary = f"for the whole command (default: {note or default})"
    command.add_argument(
        "--time-limit", type=_seconds, default=default, metavar="SECONDS", help=summary
    )


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,7}(\.[0-9]*)?|\.[0-9]+", text) or not float(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return float(text)


def _run_options(command: argparse.ArgumentParser, out: str | None = "reports") -> None:
    add_out(command, out)
    add_digits(command)
    add_time_limit(command, Settings.time_limit)
    summary = "seed of the falsifier and the data (default: %(default)s)"
    command.add_argument("--seed", type=whole_number(0, 2**64), default=Settings.seed, help=summary)


def _check_options(command: argparse.ArgumentParser) -> None:
    summary = "ids from `list`; or a file or a folder of your own claims"
    command.add_argument("claims", nargs="+", metavar="ID | PATH", help=summary)
    _run_options(command, out=None)


def _conjecture_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("inequality", metavar="INEQUALITY", help="in quotes")
    add_out(command)
    add_time_limit(command, CONJECTURE_SECONDS)


def _recheck_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("folder", metavar="DIR", type=Path, help="a folder that --out wrote")
    summary = "print what each certificate states"
    command.add_argument("--statements", action="store_true", help=summary)


def _rocq_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "folder", metavar="REPORT_DIR", type=Path, help="a folder that --out wrote"
    )
    summary = "write the Rocq project here"
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help=summary)
    add_time_limit(command, ROCQ_SECONDS)


def _in(module: str, function: str) -> Callable[[argparse.Namespace], int]:
    return lambda options: getattr(import_module(f".{module}", __package__), function)(options)


COMMANDS = [
    Command(
        "all",
        "check the whole paper and write the reports",
        "--out reports --digits 100",
        _run_options,
        _in("checking", "check_all"),
    ),
    Command(
        "check",
        "check some of the paper's claims, or your own",
        "my_claims.py",
        _check_options,
        _in("checking", "check"),
    ),
    Command(
        "list", "list the paper's claims", "--json", lambda _: None, _in("checking", "list_claims")
    ),
    Command(
        "prove",
        "prove or refute an inequality between SVMs",
        f'"q(K1+K2) <= q(K1)"\n\n{SYNTAX}',
        _conjecture_options,
        _in("conjectures", "prove"),
    ),
    Command(
        "best",
        "find the best constant c in an inequality",
        f'"q(K1+K2) <= c*(q(K1)+q(K2))"\n\n{SYNTAX}',
        _conjecture_options,
        _in("conjectures", "best"),
    ),
    Command(
        "recheck",
        "replay the evidence saved with a report",
        "reports",
        _recheck_options,
        _in("rechecking", "recheck"),
    ),
    Command(
        "rocq",
        "have the Rocq proof assistant check a report's verdicts",
        "reports --out build/rocq",
        _rocq_options,
        _in("exporting", "rocq"),
    ),
]


def _paper_option() -> Parser:
    parser = Parser(prog="python -m verify", add_help=False, allow_abbrev=False)
    summary = "a file or a package that defines a Paper (default: the one that comes with verify)"
    parser.add_argument(
        "--paper", dest="paper_path", type=Path, default=BUNDLED, metavar="PATH", help=summary
    )
    return parser


def paper_path(arguments: Sequence[str] | None) -> Path:
    """The paper that the arguments name. It is read first, since it may add commands."""
    return _paper_option().parse_known_args(arguments)[0].paper_path


def build_parser(paper: Paper) -> Parser:
    """The parser for the toolkit's commands and the paper's own."""
    parser = Parser(
        prog="python -m verify",
        description=f"Machine-check '{printable(paper.title)}'.\n"
        "PASS is a proof for all sizes; FAIL is an exact counterexample.",
        epilog=f"example:\n  python -m verify all\n\n{EXIT_CODES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        parents=[_paper_option()],
        suggest_on_error=True,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (*COMMANDS, *paper.commands):
        options = commands.add_parser(
            command.name,
            help=command.summary,
            description=command.summary,
            epilog=f"example:\n  {parser.prog} {command.name} {command.example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        options.add_argument(
            "--json", action="store_true", help="print one JSON object and nothing else"
        )
        options.set_defaults(run=command.run, paper=paper)
        command.add_arguments(options)
    return parser
