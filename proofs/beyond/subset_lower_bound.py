"""Section 7 asks for lower bounds. For subsets, the factor √ln m is needed."""

from verify.authoring import *
from verify.library.inner_products import unit_total
from verify.library.moments import khintchine
from verify.library.optima import by_margins
from verify.library.reals import (
    from_squares,
    max_is,
    root_monotone,
    sign_times,
    square,
    two_to_doubles,
)
from verify.library.signs import (
    N,
    cube,
    entries_are_signs,
    every_pattern_occurs,
    mean,
    row_with_signs,
    s,
    sigma,
)
from verify.library.sums import (
    count,
    interval_below_sum,
    unit,
    unit_here,
    unit_is_zero_or_one,
    unit_picks,
)
from verify.library.svm import (
    beta,
    bounded_by,
    dual_objective,
    gram,
    gram_is_psd,
    hard_margin,
    i,
    j,
    kernel,
    m,
    n,
    t,
)

from ..classes import SUBSETS, B, R

k, b = integer("k"), integer("b")
LENGTH, signs = floor(n / k), array("sigma", n)
block_of = Definition("BlockOf({1}, {2}, {3})", [n, k, i], Ceiling(Min(k, i / LENGTH)))
block = block_of(n, k, i)
indicators = Definition("E({1}, {2})", [n, k], tabulate({b: k, i: n}, unit(k, block)[b]))
in_block = indicators(n, k)
block_sums = tabulate({b: n}, sigma[s].T @ in_block[b])
best_for = Definition(
    "Best({1}, {2})", [signs, k], row_with_signs(n, tabulate({b: n}, signs.T @ in_block[b]), k)
)
best = best_for(sigma[s], k)

ALONG, ACROSS = Rational(4, 5), Rational(3, 5)  # the two features' shares of the radius
phi = tabulate({t: m, i: n}, listed([ALONG * R * sigma[t, block], ACROSS * R]))
h = tabulate({s: N, i: n}, ALONG * B * R * sigma[best, block])
psi, y = tabulate({t: m, j: n}, listed([1 / B, 0])), tabulate({j: n}, 1)
weights, marks = tabulate({j: n}, B**2 / n), unit(m, best)
member = SUBSETS.member(h[s], phi, B, psi, y, marks, tabulate({t: m}, weights), weights)
within_radius = each(t, m, each(i, n, squared_norm(phi[t, i]) <= R**2))
complexity = mean(sigma[s].T @ h[s] / n)
near = each(t, m, each(j, n, squared_norm(psi[t, j]) <= R**2))
K, on_the_sample = gram(psi[t], y), gram(phi[t], y)
for_theorem_5 = And(within_radius, near, each(t, m, bounded_by(on_the_sample, B**2)))

claim = Claim(
    "subset-lower-bound",
    "A lower bound for subsets: the factor √ln m cannot be dropped",
    place="Section 7",
    reading="The statement builds m kernels with two features each, that meet Theorem 5's "
    "hypotheses: every point lies within the radius R, and with the labels 1 each kernel "
    "has q ≤ B² on the sample. It then gives one member h of the class (7) for each sign "
    "vector. The complexity is at least what those members achieve. With k = ⌊log₂ m⌋, it "
    "covers every sample size n, and every m from 2 to 2ⁿ.",
    new=True,
    letters={"k": "the number of blocks into which the sample is cut"},
    shorthands=[
        shorthand("phi", phi),
        shorthand("h", h),
        shorthand("K", K),
        shorthand("psi", psi),
        shorthand("alpha", tabulate({t: m}, weights)),
        shorthand("alpha_Sigma", weights),
        shorthand("P", tabulate({s: N}, marks)),
        shorthand("L", LENGTH),
        shorthand("X", tabulate({s: N, b: k}, block_sums[b])),
    ],
)
GLOSSARY = [
    gloss(
        block_of,
        "Block of a point",
        "The n points are cut into k blocks of ⌊n/k⌋, and the last block takes any that are left.",
    ),
    gloss(
        indicators,
        "Block indicators",
        "Entry (b, i) is 1 if point i is in block b, and otherwise 0.",
    ),
    gloss(
        best_for,
        "Best kernel",
        "The row of the table of sign vectors that has the signs of σ's sums over the k blocks.",
    ),
]


@lemma(given=[1 <= k, k <= n], shows=And(LENGTH >= 1, k * LENGTH <= n, n <= 2 * k * LENGTH))
def block_length() -> None:
    """Rounding n/k down."""
    derive(LENGTH > 0, by=derive(n / k >= 1))
    know(derive(LENGTH <= n / k) * k, derive(n / k <= 2 * LENGTH) * k, derive(Eq(k / k, 1)) * n)


@lemma(given=[1 <= k, k <= n], shows=each(i, n, And(1 <= block, block <= k)))
def in_some_block() -> None:
    """Each point is in one of the k blocks."""
    know(block_length())
    with fix(i, n):
        derive(block > 0, by=derive(Min(k, i / LENGTH) > 0))
        derive(block < k + 1)
        derive(And(1 <= block, block <= k))


@lemma(b, given=[1 <= b, b <= k, k <= n], shows=LENGTH <= squared_norm(in_block[b]))
def block_is_long() -> None:
    """Each block has at least ⌊n/k⌋ points."""
    know(block_length())
    start, cancelled = (b - 1) * LENGTH, derive(Eq(LENGTH / LENGTH, 1))
    with fix(i, (start + 1, start + LENGTH)):
        derive(
            b - 1 < i / LENGTH, by=[derive(start < i) * derive(1 / LENGTH > 0), cancelled * (b - 1)]
        )
        derive(i / LENGTH <= b, by=[derive(i <= b * LENGTH) * (1 / LENGTH), cancelled * b])
        know(max_is(-(i / LENGTH), -k))
        derive(block > b - 1)
        derive(block < b + 1)
        derive(in_block[b, i] ** 2 >= 1, by=unit_here(block, b) * (in_block[b, i] + 1))
    know(derive(b >= 1) * LENGTH, derive(b <= k) * LENGTH)
    know(interval_below_sum(tabulate({i: n}, in_block[b, i] ** 2), start, LENGTH))


def is_trained(matrix: Array) -> Term:
    """That the equal weights are optimal, with q = B²."""
    return And(hard_margin.optimal(matrix, weights), Eq(weights.T @ matrix @ weights, B**2))


L, G = integer("L"), kernel("G")


@lemma(G, B, given=[G, Eq(G @ weights, 1)], shows=is_trained(G))
def equal_weights() -> None:
    """Every margin is 1."""
    with fix(i, n) as rows:
        know(derive(Eq(G[i].T @ weights, 1)) * weights[i])
    know(rows.summed(), count(n) * (B**2 / n))
    have(hard_margin.optimal(G, weights), by=by_margins(hard_margin)(G, weights))


@lemma(
    k,
    n,
    L,
    given=[k >= 1, n >= 1, L >= 0, n <= 2 * k * L],
    shows=Sqrt(k / (10 * n)) <= ALONG * k * Sqrt(3 * L) / (3 * n),
)
def rate() -> None:
    """Comparing squares."""
    derive(Eq(rate.shows.second**2, 3 * L * (ALONG * k / (3 * n)) ** 2))
    derive(k / (10 * n) <= 3 * L * (ALONG * k / (3 * n)) ** 2)
    know(from_squares(*rate.shows.args))


@claim.proves(
    given=[And(1 <= k, k <= n), And(two_to(k) <= m, m <= N), And(B > 0, R > 0, B * R >= 2), cube],
    shows=And(for_theorem_5, each(s, N, member), B * R * Sqrt(k / (10 * n)) <= complexity),
    at_most={n: 2, k: 2, m: 4},
)
def lower_bound() -> None:
    """Cut the sample into k blocks. Kernel t's first feature is a multiple of R, whose signs on
    the blocks are those in row t of σ. For any sign vector, some kernel has the signs of its k
    block sums, and a member can be trained on that kernel alone. Its correlation is a multiple of
    the sum of the block sums' sizes, and by Khintchine's inequality each is about √(n/k) on
    average.
    """
    know(two_to_doubles(k), two_to_doubles(n), block_length(), in_some_block())
    are_signs = entries_are_signs(n)
    with fix(t, m), fix(i, n):
        derive(squared_norm(phi[t, i]) <= R**2, by=are_signs(t, block) * R**2)
    have(within_radius, why="every sign is ±1")
    large = derive(B * R >= 2) * derive(B * R + 2 >= 0)
    have(near, by=[large * (1 / B) ** 2, derive(Eq(B / B, 1)) * (R**2 * (B / B + 1))])
    with fix(t, m), suppose(beta >= 0, for_any=[beta]):
        squares = [
            square(summation(i, n, beta[i] * R * sigma[t, block])),
            square(total(beta) / B - B),
            large * (total(beta) / B) ** 2,
        ]
        squares.append(derive(Eq(B / B, 1)) * (R**2 * total(beta) ** 2 * (B / B + 1)))
        squares.append(derive(Eq(B / B, 1)) * total(beta))
        have(
            dual_objective(on_the_sample, beta) <= B**2 / 2,
            by=squares,
            why="the second feature separates the sample",
        )

    one = derive(Eq(summation(j, n, 1) / n / B * B, 1), by=count(n) * (1 / n))
    know(gram_is_psd(psi[t], y))
    with fix(i, n):
        derive(Eq(K[i].T @ weights, 1), by=one * (B / B))
    have(is_trained(K), by=equal_weights(K, B), why="training on one point, n times over")
    with fix(s, N):
        know(every_pattern_occurs(block_sums, k))
        marked, chosen = unit_total(best, m), summation(t, m, marks[t] * K)
        with suppose(for_any=[beta]):
            facts = [marked * (beta.T @ K @ beta), derive(beta.T @ K @ beta >= 0)]
            derive(beta.T @ chosen @ beta >= 0, by=facts)
        with fix(i, n):
            derive(Eq(chosen[i].T @ weights, 1), by=marked * (K[i].T @ weights))
        know(equal_weights(chosen, B))
        with fix(t, m):
            know(unit_is_zero_or_one(best, t))
        with fix(i, n):
            trained = summation(j, n, weights[j] * y[j] * psi[t, j])
            picked = summation(t, m, marks[t] * sigma[t, block])
            facts = [
                unit_picks(tabulate({t: m}, sigma[t, block]), best, m) * (ALONG * B * R),
                one * (ALONG * B * R * picked),
            ]
            derive(Eq(h[s, i], summation(t, m, marks[t] * (trained.T @ phi[t, i]))), by=facts)
        have(member, why="it uses the one kernel whose signs are those of its block sums")

    with fix(s, N) as fits:
        pattern = every_pattern_occurs(block_sums, k)
        with fix(i, n) as by_blocks:
            know(unit_picks(sigma[best], block, k) * sigma[s, i])
        with fix(b, k) as signed:
            size = absolute(block_sums[b])
            derive(
                Eq(sigma[best, b] * block_sums[b], size),
                by=[pattern[2](b) * block_sums[b], sign_times(block_sums[b])],
            )
        have(
            Eq(sigma[s].T @ h[s], ALONG * B * R * summation(b, k, absolute(block_sums[b]))),
            by=[by_blocks.summed() * (ALONG * B * R), signed.summed() * (ALONG * B * R)],
            why="block by block",
        )
    least = Sqrt(3 * LENGTH)
    with fix(b, k) as blocks:
        spread = Sqrt(3 * squared_norm(in_block[b]))
        know(block_is_long(b))
        have(
            N * least <= 3 * summation(s, N, absolute(block_sums[b])),
            by=[
                khintchine(in_block[b], spread),
                root_monotone(3 * LENGTH, 3 * squared_norm(in_block[b])) * N,
            ],
        )
    added = derive(
        ALONG * B * R * k * N * least <= 3 * summation(s, N, sigma[s].T @ h[s]),
        by=[fits, blocks.summed() * (ALONG * B * R), count(k) * (ALONG * B * R * N * least)],
    )
    reached = ALONG * k * least / (3 * n)
    have(B * R * reached <= complexity, by=added * (1 / (3 * n) / N), why="averaging")
    smaller = have(Sqrt(k / (10 * n)) <= reached, by=rate(k, n, LENGTH))
    have(B * R * Sqrt(k / (10 * n)) <= complexity, by=smaller * (B * R))
