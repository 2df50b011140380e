"""`tree`: the balanced tree for Theorem 3, beside Appendix B's."""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from verify.claims.paper import Command
from verify.cli.parser import whole_number

from ..trees import Tree, label_length, leaves, side_by_side

MAX_DRAWN, MAX_COUNTED = 32, 1_000_000


def _add_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "m", metavar="M", type=whole_number(1, MAX_COUNTED), help="the number of kernels"
    )


def _run(options: Namespace) -> int:
    m = options.m
    trees, needed = side_by_side(m), label_length(m) - 1
    depths = {
        name: None if tree is None else [depth for _, depth in leaves(tree)]
        for name, tree in trees.items()
    }
    if options.json:
        balanced, one, zero = depths.values()
        appendix_b = {"zero_based": zero, "one_based": one}
        print(json.dumps({"format": 1, "m": m, "depths": balanced, "appendix_b": appendix_b}))
        return 0

    if m <= MAX_DRAWN:
        columns = [
            [name, *_drawn(tree, needed)] for name, tree in trees.items() if tree is not None
        ]
        widths = [max(map(len, column)) + 3 for column in columns]
        for row in zip_longest(*columns, fillvalue=""):
            print("".join(map(str.ljust, row, widths, strict=True)).rstrip())
        print()
    print(f"Appendix B needs every kernel at depth {max(needed, 0)} or more.")
    for name, found in depths.items():
        if found is None:
            print(f"{name}: the labels overflow their {needed + 1} bits.")
        else:
            counts = ", ".join(
                f"{n:,} at depth {depth}" for depth, n in sorted(Counter(found).items())
            )
            print(f"{name}: {counts}. {'Too shallow.' if min(found) < needed else 'Deep enough.'}")
    return 0


def _drawn(tree: Tree, needed: int, first: str = "", rest: str = "") -> Iterator[str]:
    if isinstance(tree, int):
        yield f"{first} K{tree}" + " (too shallow)" * (needed > 0)
    else:
        yield from _drawn(tree[0], needed - 1, first + "+-", rest + "| ")
        yield from _drawn(tree[1], needed - 1, rest + "`-", rest + "  ")


COMMAND = Command(
    "tree", "draw Theorem 3's tree for M kernels beside Appendix B's", "9", _add_arguments, _run
)
