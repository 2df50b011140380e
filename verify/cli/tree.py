"""`tree`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from .loading import paper

MAX_DRAWN = 32


def show(options: Namespace) -> int:
    module, m = paper("trees"), options.m
    trees, needed = module.side_by_side(m), module.label_length(m) - 1
    depths = {
        name: None if tree is None else [depth for _, depth in module.leaves(tree)]
        for name, tree in trees.items()
    }
    if options.json:
        balanced, zero, one = depths.values()
        appendix_b = {"zero_based": zero, "one_based": one}
        print(json.dumps({"format": 1, "m": m, "depths": balanced, "appendix_b": appendix_b}))
        return 0

    if m <= MAX_DRAWN:
        columns = [
            [name, *_drawn(tree, needed)] for name, tree in trees.items() if tree is not None
        ]
        width = max(len(line) for column in columns for line in column) + 3
        for row in zip_longest(*columns, fillvalue=""):
            print("".join(cell.ljust(width) for cell in row).rstrip())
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


def _drawn(tree: Any, needed: int, first: str = "", rest: str = "") -> Iterator[str]:
    if isinstance(tree, int):
        yield f"{first} K{tree}" + " (too shallow)" * (needed > 0)
    else:
        yield from _drawn(tree[0], needed - 1, first + "+-", rest + "| ")
        yield from _drawn(tree[1], needed - 1, rest + "`-", rest + "  ")
