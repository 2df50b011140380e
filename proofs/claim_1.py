"""Appendix B's proof of Theorem 3, line by line. Its labelling is in appendix_b.py."""

from verify.authoring import *
from verify.library import exponentials as exps
from verify.library.optima import same_matrix
from verify.library.reals import next_power, square, two_to_doubles, two_to_is_power
from verify.library.sums import in_pairs
from verify.library.svm import SVM, hard_margin, j, m, n, t

from . import appendix_b
from .appendix_b import LABEL_LENGTH, length
from .kernel_sums import MANY_KERNELS, Ks, combined, sum_of_q
from .theorem_2 import theorem_2
from .theorem_3_tree import THIRD

b, c, last = integer("b"), integer("c"), length - 1
nodes, weights = array("T", length, two_to(length), n, n), array("tau", length, two_to(length), n)
leaves, leaf_weights = array("U", two_to(last), 2, n, n), array("upsilon", two_to(last), 2, n)
is_base = array("A", two_to(last))


def node(level: Term | int, place: Term | int) -> SVM:
    """The SVM of a bit string with `level` bits. Those strings are numbered from 1."""
    return hard_margin.solution(nodes[level, place], weights[level, place])


def leaf(place: Term, side: Term | int) -> SVM:
    """The SVM of one of the two base kernels below a string of ℓ − 1 bits."""
    return hard_margin.solution(leaves[place, side], leaf_weights[place, side])


def _solved(svm: SVM) -> Term:
    return And(psd(svm.K), svm.optimal.formula)


solved = Hypothesis(each(j, (0, last), each(b, two_to(j), _solved(node(j, b)))))
forks = Hypothesis(
    each(
        j,
        (0, last - 1),
        each(b, two_to(j), Eq(nodes[j, b], nodes[j + 1, 2 * b - 1] + nodes[j + 1, 2 * b])),
    )
)
marks = Hypothesis(each(b, two_to(last), Eq(is_base[b] ** 2, is_base[b])))
leaves_solved = Hypothesis(each(b, two_to(last), each(c, 2, _solved(leaf(b, c)))))
last_forks = Hypothesis(
    each(b, two_to(last), Implies(is_base[b] < 1, Eq(nodes[last, b], leaves[b, 1] + leaves[b, 2])))
)
FULL_TREE = [n >= 1, length >= 2, solved, forks, marks, leaves_solved, last_forks]
THREE_KERNELS = {
    n: 1,
    length: 2,
    nodes: {(0, 1, 1, 1): 3, (1, 1, 1, 1): 1, (1, 2, 1, 1): 2},
    is_base: [1, 0],
    leaves: [[[[1]]] * 2] * 2,
}

# With the paper's own labels, string b of j bits, counted from 0, has the kernels of one run.
run_weights, width = array("beta", m, n), two_to(length - j)
first_of_run, last_of_run = Ceiling(Max(1, b * width)), Ceiling(Min(m, (b + 1) * width - 1))
run = hard_margin.solution(summation(t, (first_of_run, last_of_run), Ks[t]), run_weights[b])
RUNS = 0, floor(m / width)
OWN_LABELS = [
    Ks,
    LABEL_LENGTH,
    m < two_to(length),
    And(1 <= j, j <= last),
    combined,
    each(b, RUNS, run.optimal.formula),
]
NINE_KERNELS = {n: 1, m: 9, length: 4, j: 3, Ks: [[[2]]] + [[[1]]] * 8}
claim_1 = combined.q <= THIRD**j * summation(b, RUNS, run.q)
appendix_b.claim.refutes(
    "Claim 1, with the paper's labels", given=OWN_LABELS, shows=claim_1, example=NINE_KERNELS
)

LETTERS = {
    "ℓ": "the length of a label",
    "T": "entry (j, b) is the matrix of the b-th string of j bits; the root is (0, 1)",
    "tau": "their solutions",
    "A": "1 where a string of ℓ − 1 bits is a base kernel, so in the set A",
    "U": "the two base kernels below each other such string, in the set B",
    "upsilon": "their solutions",
    "beta": "the solution for each string of j bits that has a kernel, counted from 0",
    "j": "a number of bits",
}
SHORTHANDS = [
    shorthand("Q", tabulate({j: length, b: two_to(length)}, node(j, b).q)),
    shorthand("Q'", tabulate({b: two_to(last), c: 2}, leaf(b, c).q)),
]


def _at_a_fork(parent: SVM, left: SVM, right: SVM) -> list[Fact]:
    """Theorem 2, where the parent's matrix is known to be the sum of the other two."""
    know(moved := same_matrix(parent.K, left.K + right.K, parent.alpha))
    kernels = {"K_1": left.K, "K_2": right.K, "alpha_1": left.alpha, "alpha_2": right.alpha}
    return [theorem_2(**kernels, **{"alpha_1+2": parent.alpha}), moved]


def _below_node(level: Term | int, place: Term | int) -> list[Fact]:
    children = [2 * place - 1, 2 * place]
    know(
        solved(level, place), forks(level, place), *(solved(level + 1, child) for child in children)
    )
    return _at_a_fork(node(level, place), *(node(level + 1, child) for child in children))


def _level(level: Term | int) -> Term:
    return summation(b, two_to(level), node(level, b).q)


def for_a_full_tree() -> None:
    """Here every string of ℓ − 1 bits or fewer has a kernel. Claim 1 is
    lines 1 to 4, and the main display is the rest.
    """
    root, two = node(0, 1).q, derive(Eq(two_to(1), 2), by=two_to_is_power(1))
    know(two_to_is_power(0))
    pair = have(
        root <= THIRD * (node(1, 1).q + node(1, 2).q), by=_below_node(0, 1), why="the base case"
    )
    derive(root <= THIRD * _level(1), by=pair, rewriting=two)
    with (
        induction(
            j, Implies(And(1 <= j, j <= last), root <= THIRD**j * _level(j)), start=1
        ) as every,
        suppose(1 <= j + 1, j + 1 <= last),
    ):
        doubled, children = two_to_doubles(j), node(j + 1, 2 * b - 1).q + node(j + 1, 2 * b).q
        know(doubled)
        with fix(b, two_to(j)) as every_fork:
            derive(node(j, b).q <= THIRD * children, by=_below_node(j, b))
        paired = summation(b, two_to(j), THIRD * children)
        pairs = in_pairs(tabulate({b: two_to(length)}, node(j + 1, b).q), two_to(j))
        regrouped = derive(Eq(_level(j + 1), 3 * paired), by=pairs, rewriting=doubled[0])
        (
            calc(root)
            .le(THIRD**j * _level(j), by=every.given(), why="by induction")
            .le(THIRD**j * paired, by=every_fork.summed() * THIRD**j)
            .eq(
                THIRD ** (j + 1) * _level(j + 1),
                by=[regrouped * THIRD**j, next_power(THIRD, j) * _level(j + 1)],
            )
        )
        derive(root <= THIRD ** (j + 1) * _level(j + 1))
    _main_display(every(last))


def _main_display(at_last_level: Fact) -> None:
    high, low, q, below = THIRD**last, THIRD**length, node(last, b).q, leaf(b, 1).q + leaf(b, 2).q

    def over_a(term: Term) -> Term:
        return summation(b, two_to(last), is_base[b] * term)

    def over_b(term: Term) -> Term:
        return summation(b, two_to(last), (1 - is_base[b]) * term)

    with fix(b, two_to(last)):
        know(leaves_solved(b, 1), leaves_solved(b, 2))
        derive(And(is_base[b] <= 1, below >= 0), by=square(1 - is_base[b]))
    with fix(b, two_to(last)) as every_fork:
        know(solved(last, b), leaves_solved(b, 1), leaves_solved(b, 2))
        goal = (1 - is_base[b]) * q <= (1 - is_base[b]) * THIRD * below
        with suppose(is_base[b] < 1) as fork:
            know(last_forks(b)())
            derive(
                goal,
                by=derive(q <= THIRD * below, by=_at_a_fork(node(last, b), leaf(b, 1), leaf(b, 2)))
                * (1 - is_base[b]),
            )
        with suppose(is_base[b] >= 1) as base:
            derive(goal, by=derive(Eq(is_base[b], 1)) * (q - THIRD * below))
        by_cases(fork, base)
    lower = next_power(THIRD, last) * over_b(below)
    (
        calc(node(0, 1).q)
        .le(high * _level(last), by=at_last_level, why="Claim 1")
        .eq(summation(b, two_to(last), high * q))
        .eq(over_a(high * q) + over_b(high * q))
        .le(over_a(high * q) + over_b(low * below), by=[every_fork.summed() * high, lower])
        .le(over_a(high * q) + over_b(high * below), by=[lower, derive(high * over_b(below) >= 0)])
        .le(high * (over_a(q) + over_b(below)))
    )


def with_the_papers_labels() -> None:
    """With the labels 1 to m, some strings have no kernel, and so no solution. Here those are left out
    of Claim 1's sum. Theorem 2 gives no factor ⅓ at a node with one child.
    """
    have(claim_1, why="Claim 1")


AFTER_MAIN_DISPLAY = [m >= 2, MANY_KERNELS, LABEL_LENGTH, combined.q <= THIRD**last * sum_of_q]


def last_display() -> None:
    """The hypotheses say that ℓ = ⌈log₂ m⌉, and take the end of the main display as given."""
    know(exps.log2_at_most(m, length))
    derive(length > 0, by=derive(log2(m) > 0))
    third = [exps.real_power_of_integer(THIRD, last), exps.log_of_inverse(3) * last]
    flipped = derive(Eq(real_power(THIRD, last), real_power(3, 1 - length)), by=third)
    (
        calc(THIRD**last)
        .eq(real_power(3, 1 - length), by=[*third, flipped])
        .eq(3 * real_power(3, -length), by=exps.one_more_factor(3, -length, 1 - length))
        .le(3 * real_power(3, -log2(m)), by=exps.larger_exponent(3, -length, -log2(m)))
        .eq(3 * real_power(m, -log2(3)))
    )
    factor = derive(THIRD**last <= 3 * real_power(m, -log2(3))) * sum_of_q
    have(combined.q <= 3 * real_power(m, -log2(3)) * sum_of_q, by=factor, why="therefore, overall")
