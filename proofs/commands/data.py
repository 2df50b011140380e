"""`data`: its options. What it does is in summary.py, which is too slow to load for --help."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from verify.claims.paper import Command
from verify.cli.file_options import add_file_options
from verify.cli.parser import add_digits, add_out, add_time_limit


def _add_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "file",
        metavar="FILE",
        type=Path,
        help="CSV, TSV, LIBSVM, ARFF, .npy or .npz, with two classes",
    )
    add(
        "--kernel",
        action="append",
        default=[],
        metavar="SPEC",
        help="linear, cosine, rbf:gamma=0.1 or poly:degree=2,gamma=1,coef0=1; any takes "
        "columns=1-4+7; repeatable (default: a family scaled to the data)",
    )
    add(
        "--gram",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a kernel matrix, without labels; repeatable",
    )
    add("--test", type=Path, metavar="FILE", help="count the errors on these held-out rows")
    add("-C", metavar="VALUE", help="allow slack, with this penalty (default: a hard margin)")
    add(
        "--standardise",
        "--standardize",
        action="store_true",
        help="give each feature mean 0 and variance 1",
    )
    add_time_limit(command, None, "60, and less for a q that is huge")
    add_digits(command)
    add_out(command)
    add_file_options(command)


def _run(options: Namespace) -> int:
    from .summary import run

    return run(options)


EXAMPLE = "docs/examples/rings.csv --kernel rbf:gamma=0.5 --kernel poly:degree=2,coef0=1"
COMMAND = Command(
    "data", "compare kernels with their sum on your own data", EXAMPLE, _add_arguments, _run
)
