"""The trees along which Theorem 2 is applied. A tree is a kernel's number, or a pair of trees."""

from collections.abc import Callable, Iterator

from verify.results.exhibits import Diagram

Tree = int | tuple["Tree", "Tree"]


def _grown(low: int, high: int, last_on_left: Callable[[int, int], int]) -> Tree:
    if low == high:
        return low
    cut = last_on_left(low, high)
    return _grown(low, cut, last_on_left), _grown(cut + 1, high, last_on_left)


def balanced(m: int) -> Tree:
    return _grown(1, m, lambda low, high: (low + high) // 2)


def by_labels(m: int, first: int) -> Tree | None:
    """Appendix B's tree on the labels first, first + 1, …; None if they overflow ⌈log₂ m⌉ bits.

    A node with one child is contracted, so each fork is at the first bit where labels differ.
    """

    def last_with_bit_clear(low: int, high: int) -> int:
        return low | ((1 << ((low ^ high).bit_length() - 1)) - 1)

    last = first + m - 1
    return (
        _grown(first, last, last_with_bit_clear) if last.bit_length() <= label_length(m) else None
    )


def label_length(m: int) -> int:
    return (m - 1).bit_length()


def leaves(tree: Tree) -> Iterator[tuple[int, int]]:
    """Each leaf's number and depth, from left to right."""
    pending = [(tree, 0)]
    while pending:
        tree, depth = pending.pop()
        if isinstance(tree, int):
            yield tree, depth
        else:
            pending += (tree[1], depth + 1), (tree[0], depth + 1)


def side_by_side(m: int) -> dict[str, Tree | None]:
    return {
        "Balanced": balanced(m),
        "Appendix B, labels from 1": by_labels(m, 1),
        "With labels from 0": by_labels(m, 0),
    }


def diagram(tree: Tree, m: int) -> Diagram:
    """A tree on m kernels. A leaf that is too shallow is marked."""
    nodes, edges, marked = dict[str, str](), list[tuple[str, str]](), list[str]()

    def add(tree: Tree, key: str, depth: int) -> None:
        nodes[key] = f"K{tree}" if isinstance(tree, int) else "+"
        if isinstance(tree, int) and depth < label_length(m) - 1:
            marked.append(key)
        for side, child in enumerate(() if isinstance(tree, int) else tree):
            edges.append((key, f"{key}{side}"))
            add(child, f"{key}{side}", depth + 1)

    add(tree, "n", 0)
    return Diagram(nodes, edges, marked)
