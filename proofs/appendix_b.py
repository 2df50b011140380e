"""Appendix B's labelling leaves some kernels too near the root."""

from verify.authoring import *
from verify.claims.paper import Settings
from verify.crosschecks.falsifier import completed
from verify.crosschecks.instances import Unmet
from verify.library.svm import j, m, t
from verify.results.exhibits import Block, Table

from .trees import diagram, side_by_side

claim = Claim(
    "appendix-b-labelling",
    "Appendix B's labelling: every kernel lies at depth ⌈log₂ m⌉ − 1 or more",
    place="Appendix B",
    reading="Theorem 2 needs two children, so a kernel's depth counts only the forks above it. The "
    "hypotheses say that ℓ is ⌈log₂ m⌉.",
    fault="With the paper's labels, 1 to m, a kernel first lies too near the root at m = 9. There "
    "the labels 1000 and 1001 have only two forks above them, where three are needed, and "
    "Claim 1 fails too. Also, at a power of two the last label needs more than ℓ bits. The "
    "sketch in Section 3 evidently means a balanced tree, and with one the argument goes "
    "through.",
    quoted="Appendix B names kernel t by the ℓ bits of the number t, and later takes every kernel "
    "to have a label of length ℓ − 1 or ℓ.",
    touches="Only the proof of theorem-3 uses the labels. Ours uses a balanced tree.",
    letters={
        "ℓ": "the length of a label",
        "j": "a number of bits",
        "beta": "the solution for each string of j bits that has a kernel, counted from 0",
    },
    replaced_by=["theorem-3-tree"],
)
length, a, b = map(integer, "ℓab")
start = 2**j * floor(t / 2**j)
block = Definition(
    "Block({1}, {2}, {3}, {4})", [j, t, a, b], Min(b, start + 2**j - 1) - Max(a, start) + 1
)
depth = Definition(
    "Depth({1}, {2}, {3}, {4})",
    [t, a, b, length],
    summation(j, length, Min(1, block(j, t, a, b) - block(j - 1, t, a, b))),
)
LABEL_LENGTH = And(length >= 0, two_to(length) < 2 * m, m <= two_to(length))

as_printed = claim.refutes(
    "With the paper's labels, 1 to m, where they fit in ℓ bits",
    given=[m >= 1, LABEL_LENGTH, m < two_to(length)],
    shows=each(t, m, length - 1 <= depth(t, 1, m, length)),
    example={m: 9},
)
from_zero = claim.refutes(
    "Labels 0 to m − 1, which the paper does not use, would not mend it",
    given=[m >= 1, LABEL_LENGTH],
    shows=each(t, (0, m - 1), length - 1 <= depth(t, 0, m - 1, length)),
    example={m: 5},
)


@claim.exhibit("The balanced tree beside Appendix B's")
def trees(_: Settings) -> list[Block]:
    outcomes: dict[tuple[str, bool | None], list[str]] = {}
    for size in range(1, 33):
        for part in (as_printed, from_zero):
            try:
                holds = completed(part, {m: size}).holds
            except Unmet:
                holds = None
            outcomes.setdefault((part.title, holds), []).append(str(size))
    rows = [
        [
            part.title,
            *(", ".join(outcomes.get((part.title, holds), ["none"])) for holds in (False, None)),
        ]
        for part in (as_printed, from_zero)
    ]
    return [
        "Nine kernels. A marked leaf lies above depth ⌈log₂ m⌉ − 1.",
        *(
            x
            for name, tree in side_by_side(9).items()
            if tree
            for x in (f"{name}:", diagram(tree, 9))
        ),
        "The labelling's own statement, evaluated exactly for each m up to 32:",
        Table(["Labelling", "m with a leaf too shallow", "m with too few bits"], rows),
    ]
