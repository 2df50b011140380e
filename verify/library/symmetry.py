"""Multiplying the signs by fixed labels only permutes the sign vectors."""

from collections.abc import Callable

from ..logic.terms import Implies, Term
from ..notation.abbreviations import Eq, for_all, two_to
from ..notation.arrays import Array, Definition, summation, tabulate
from ..tactics.facts import Fact, Hypothesis
from ..tactics.lemma import Lemma
from ..tactics.steps import by_cases, derive, fix, have, induction, know, suppose
from .inner_products import identity
from .moments import origin, u, v, walk, z
from .reals import from_squares, two_to_doubles
from .signs import N, cube, i, j, k, n, s, sigma
from .sums import shift, split, unit_picks
from .svm import labels, y

diagonal = Definition("diag({1})", [y], tabulate({i: n, j: n}, y[i] * identity(n)[i, j]))


def flipping_signs(function: Callable[[Array], Term]) -> Lemma:
    """The lemma that σ and σ times the labels y give a function of a vector the same total."""
    steps, equal = diagonal(y), Hypothesis(Eq(u, v))
    congruent = Lemma(
        equal,
        Eq(function(u), function(v)),
        lambda: derive(congruent.shows, rewriting=equal),
        "Equal vectors give equal values",
        [u, v],
    )

    def total(rows: Term, size: Term, matrix: Array) -> Term:
        return summation(s, rows, function(walk(n, sigma[s], matrix, size) + z))

    def halves(matrix: Array) -> Fact:
        """The total for k + 1 steps, from those for k steps at two shifts."""
        half, last, before = two_to(k), matrix[k + 1], walk(n, sigma[s], matrix, k)
        terms = tabulate({s: N}, function(walk(n, sigma[s], matrix, k + 1) + z))
        with fix(s, half) as pairs:
            rows, facts = cube(k + 1, s), []
            for row, sign, after in (
                (s, 0, before + (z + last)),
                (s + half, 1, before + (z - last)),
            ):
                position = walk(n, sigma[row], matrix, k + 1) + z
                with fix(j, n) as moved:
                    cut = split(tabulate({i: n}, sigma[row, i] * matrix[i, j]), 1, k, k + 1)
                    derive(
                        Eq(position[j], after[j]), by=[cut, rows[sign] * last[j]], rewriting=rows[2]
                    )
                facts.append(congruent(position, after, moved))
            derive(
                Eq(terms[s] + terms[s + half], facts[0].formula.second + facts[1].formula.second),
                by=facts,
            )
        both = pairs.summed().formula.second
        derive(
            Eq(total(2 * half, k + 1, matrix), both),
            by=[pairs, split(terms, 1, half, 2 * half), shift(terms, 1, half, half)],
        )
        return have(
            Eq(total(two_to(k + 1), k + 1, matrix), both),
            rewriting=derive(Eq(two_to(k + 1), 2 * half)),
        )

    def proof() -> None:
        """Induct on the number of signs, for every shift z at once. Where the last label is −1, the
        rows that end in 1 and those that end in −1 change places.
        """
        claim = for_all([z], Eq(total(two_to(k), k, steps), total(two_to(k), k, identity(n))))
        with induction(k, Implies(k <= n, claim)) as every, suppose(k + 1 <= n):
            know(two_to_doubles(k))
            shorter, last = every.given(), identity(n)[k + 1]
            with suppose(for_any=[z]):
                know(halves(steps), halves(identity(n)))
                know(shorter(z + steps[k + 1]), shorter(z - steps[k + 1]))
                squared, cases = labels(k + 1), []
                for sign in (1, -1):
                    with suppose(sign * y[k + 1] >= 0) as case:
                        label = derive(
                            Eq(y[k + 1], sign),
                            by=[
                                from_squares(sign * y[k + 1], 1, squared),
                                from_squares(1, sign * y[k + 1], squared),
                            ],
                        )
                        with fix(s, two_to(k)) as rows:
                            before, facts = walk(n, sigma[s], identity(n), k), []
                            for side in (1, -1):
                                mine = before + (z + side * steps[k + 1])
                                theirs = before + (z + sign * side * last)
                                with fix(j, n) as moved:
                                    derive(Eq(mine[j], theirs[j]), by=label * last[j])
                                facts.append(congruent(mine, theirs, moved))
                            derive(
                                Eq(
                                    *(
                                        facts[0].formula.args[side] + facts[1].formula.args[side]
                                        for side in (0, 1)
                                    )
                                ),
                                by=facts,
                            )
                        derive(
                            Eq(
                                total(two_to(k + 1), k + 1, steps),
                                total(two_to(k + 1), k + 1, identity(n)),
                            ),
                            by=rows,
                        )
                    cases.append(case)
                by_cases(*cases)
        ends = []
        for matrix, end in ((steps, flipped), (identity(n), sigma[s])):
            with fix(s, N) as arrived:
                position = walk(n, sigma[s], matrix, n) + origin
                with fix(j, n) as entries:
                    derive(Eq(position[j], end[j]), by=unit_picks(end, j, n))
                know(congruent(position, end, entries))
            ends.append(arrived)
        have(shows, by=[every(n)(origin), *ends], why="the walks end at the sign vectors")

    flipped = tabulate({i: n}, sigma[s, i] * y[i])
    shows = Eq(summation(s, N, function(flipped)), summation(s, N, function(sigma[s])))
    return Lemma(
        [n >= 0, cube, labels],
        shows,
        proof,
        "Labels do not change the distribution of the signs",
        [y],
    )
