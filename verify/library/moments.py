"""The moments of σᵀKσ over all sign vectors σ, and Khintchine's lower bound."""

from ..logic.terms import And, Implies, Term
from ..notation.abbreviations import Eq, absolute, for_all, psd, squared_norm, trace, two_to
from ..notation.arrays import Array, Definition, array, integer, real, summation, tabulate
from ..tactics.facts import Hypothesis
from ..tactics.lemma import lemma
from ..tactics.steps import derive, fix, have, induction, know, suppose
from .inner_products import (
    cauchy_schwarz_in_form,
    form_is_nonnegative,
    identity,
    symmetric,
    units_pick_entry,
)
from .reals import divided, next_power, square, square_of_absolute, two_to_doubles
from .signs import K, N, cube, i, j, k, n, s, second_moment, sigma
from .sums import shift, split, unit_picks

r = integer("r")
b, c, x, y = map(real, "bcxy")
u, v, z, G = array("u", n), array("v", n), array("z", n), array("G", n, n)
origin = tabulate({i: n}, 0)
length = Definition("Q({1}, {2})", [K, u], u.T @ K @ u)  # the squared length, as K measures it
_near = Hypothesis((x - y) ** 2 <= 8 * b * (x + y))


@lemma(
    x,
    y,
    b,
    r,
    given=[x >= 0, y >= 0, b >= 0, r >= 0, _near],
    shows=(x - y) * (x**r - y**r) <= 8 * r * b * (x**r + y**r),
)
def powers_stay_near() -> None:
    """Near numbers have near powers."""
    gap, mass = (x - y) * (x**k - y**k), x**k + y**k
    next_gap, next_mass = (x - y) * (x ** (k + 1) - y ** (k + 1)), x ** (k + 1) + y ** (k + 1)
    with induction(k, And(gap >= 0, gap <= 8 * k * b * mass)) as every:
        raised = [next_power(x, k), next_power(y, k)]
        have(Eq(2 * next_gap, (x + y) * gap + (x - y) ** 2 * mass), rewriting=raised)
        masses = have(Eq(2 * next_mass, (x + y) * mass + gap), rewriting=raised)
        signed, small = every.given[gap >= 0], every.given[gap <= 8 * k * b * mass]
        have(next_gap >= 0, by=[signed * (x + y), square(x - y) * mass])
        have(
            next_gap <= 8 * (k + 1) * b * next_mass,
            by=[masses * ((k + 1) * b), small * (x + y), _near * mass, signed * ((k + 1) * b)],
        )
    know(every(r))


_plus, _minus, _step = length(K, u + v), length(K, u - v), length(K, v)


@lemma(
    K,
    u,
    v,
    r,
    given=[psd(K), r >= 0],
    shows=(v.T @ K @ (u + v)) * _plus**r - (v.T @ K @ (u - v)) * _minus**r
    <= (2 * r + 1) * _step * (_plus**r + _minus**r),
)
def one_sign() -> None:
    """Averaging over one sign."""
    swapped = symmetric(K, u, v)
    know(*(form_is_nonnegative(K, vector) for vector in (u + v, u - v, v)))
    apart = have(Eq(_plus - _minus, 4 * (v.T @ K @ u)), by=swapped)
    near = have(
        (_plus - _minus) ** 2 <= 8 * _step * (_plus + _minus),
        by=[
            cauchy_schwarz_in_form(K, v, u),
            square(_step),
            apart * (_plus - _minus + 4 * (v.T @ K @ u)),
        ],
    )
    have(
        one_sign.shows,
        by=[powers_stay_near(_plus, _minus, _step, r, near), apart * (_plus**r - _minus**r)],
    )


# The induction is on the signs of a walk, whose i-th step is ±G[i].
walk = Definition("S({2}, {3}, {4})", [n, u, G, k], summation(i, k, u[i] * G[i]))
spent = Definition("T({1}, {2}, {3})", [K, G, k], summation(i, k, length(K, G[i])))
excess = Definition(
    "Excess({1}, {2}, {3}, {4}, {5})",
    [K, u, z, c, r],
    (u.T @ K @ (u + z) - c) * length(K, u + z) ** r,
)


def _excess(position: Array, shifted: Array, steps: Term) -> Term:
    return excess(K, position, shifted, (2 * r + 1) * spent(K, G, steps), r)


_equal = Hypothesis(Eq(u, v))


@lemma(K, u, v, z, c, r, given=_equal, shows=Eq(excess(K, u, z, c, r), excess(K, v, z, c, r)))
def _same_excess() -> None:
    """Equal vectors have equal excess."""
    lengths = derive(Eq(length(K, u + z), length(K, v + z)), rewriting=_equal)
    products = derive(Eq(u.T @ K @ (u + z), v.T @ K @ (v + z)), rewriting=_equal)
    powers = derive(Eq(length(K, u + z) ** r, length(K, v + z) ** r), by=lengths)
    facts = [products * length(K, u + z) ** r, powers * (v.T @ K @ (v + z) - c)]
    derive(_same_excess.shows, by=facts)


def _total_excess(rows: Term, steps: Term) -> Term:
    return summation(s, rows, _excess(walk(n, sigma[s], G, steps), z, steps))


@lemma(K, G, r, given=[n >= 0, cube, psd(K), r >= 0], shows=for_all([z], _total_excess(N, n) <= 0))
def shifted_walk() -> None:
    """The excess of a shifted walk.

    Induct on the number of signs, for every shift z at once. Averaging over the last sign turns
    a walk of k + 1 steps into two shifted walks of k steps.
    """
    half, last = two_to(k), G[k + 1]
    claim = Implies(k <= n, for_all([z], _total_excess(half, k) <= 0))
    with induction(k, claim) as every, suppose(k + 1 <= n):
        know(two_to_doubles(k))
        shorter, before = every.given(), walk(n, sigma[s], G, k)
        longer = have(
            Eq(spent(K, G, k + 1), spent(K, G, k) + length(K, last)),
            by=split(tabulate({i: n}, length(K, G[i])), 1, k, k + 1),
        )
        with suppose(for_any=[z]):
            terms = tabulate({s: N}, _excess(walk(n, sigma[s], G, k + 1), z, k + 1))
            with fix(s, half) as pairs:
                rows, facts = cube(k + 1, s), []
                for row, sign, after in ((s, 0, before + last), (s + half, 1, before - last)):
                    position = walk(n, sigma[row], G, k + 1)
                    with fix(j, n) as moved:
                        cut = split(tabulate({i: n}, sigma[row, i] * G[i, j]), 1, k, k + 1)
                        derive(
                            Eq(position[j], after[j]),
                            by=[cut, rows[sign] * last[j]],
                            rewriting=rows[2],
                        )
                    allowed = (2 * r + 1) * spent(K, G, k + 1)
                    facts.append(_same_excess(K, position, after, z, allowed, r, moved))
                powers = length(K, before + z + last) ** r + length(K, before + z - last) ** r
                have(
                    terms[s] + terms[s + half]
                    <= _excess(before, z + last, k) + _excess(before, z - last, k),
                    by=[*facts, one_sign(K, before + z, last, r), longer * ((2 * r + 1) * powers)],
                    why="these two rows differ in their last sign only",
                )
            halves = [split(terms, 1, half, 2 * half), shift(terms, 1, half, half)]
            have(
                _total_excess(2 * half, k + 1) <= 0,
                by=[pairs, *halves, shorter(z + last), shorter(z - last)],
                why="by induction, at two shifts",
            )
            doubled = derive(Eq(two_to(k + 1), 2 * half))
            derive(_total_excess(two_to(k + 1), k + 1) <= 0, rewriting=doubled)
    know(every(n))


def moments(power: Term | int) -> Term:
    """The sum over all sign vectors of (σᵀKσ) to this power."""
    return summation(s, N, (sigma[s].T @ K @ sigma[s]) ** power)


@lemma(
    K,
    r,
    given=[n >= 0, cube, psd(K), r >= 0],
    shows=moments(r + 1) <= (2 * r + 1) * trace(K) * moments(r),
)
def next_moment() -> None:
    """Each moment bounds the next.

    It is the bound on the excess, with no shift, for the walk whose steps are the unit vectors.
    """
    steps, form = identity(n), sigma[s].T @ K @ sigma[s]
    with fix(i, n) as diagonal:
        know(units_pick_entry(K, i, i))
    traced = have(Eq(spent(K, steps, n), trace(K)), by=diagonal, why="the steps are unit vectors")
    allowed, position = (2 * r + 1) * spent(K, steps, n), walk(n, sigma[s], steps, n)
    with fix(s, N) as rows:
        with fix(j, n) as arrived:
            derive(Eq(position[j], sigma[s, j]), by=unit_picks(sigma[s], j, n))
        same = _same_excess(K, position, sigma[s], origin, allowed, r, arrived)
        have(
            Eq(
                excess(K, position, origin, allowed, r),
                form ** (r + 1) - (2 * r + 1) * trace(K) * form**r,
            ),
            by=[same, next_power(form, r), traced * ((2 * r + 1) * form**r)],
            why="the walk ends at σ",
        )
    have(next_moment.shows, by=[shifted_walk(K, steps, r)[0](origin), rows])


a = array("a", n)
_signed = sigma[s].T @ a


@lemma(
    a,
    c,
    given=[n >= 0, cube, c > 0, Eq(c**2, 3 * squared_norm(a))],
    shows=N * c <= 3 * summation(s, N, absolute(_signed)),
)
def khintchine() -> None:
    """Khintchine's inequality.

    The fourth moment is at most three times the square of the second. A quartic that lies below
    |x| turns that into a lower bound on the mean of |x|.
    """
    outer, size = tabulate({i: n, j: n}, a[i] * a[j]), absolute(_signed)
    with suppose(for_any=[v]):
        derive(v.T @ outer @ v >= 0, by=square(v.T @ a))
    derive(psd(outer))
    scale = derive(Eq(c**2, 3 * squared_norm(a)))
    second = have(
        Eq(summation(s, N, _signed**2), N * c**2 / 3), by=[second_moment(outer), scale * N]
    )
    fourth = have(
        summation(s, N, _signed**4) <= N * c**4 / 3,
        by=[next_moment(outer, 1), second * c**2, scale * summation(s, N, _signed**2)],
    )
    with fix(s, N) as rows:
        squared = square_of_absolute(_signed)
        derive(size >= 0)
        have(
            3 * c**2 * _signed**2 - _signed**4 <= 2 * c**3 * size,
            by=[
                derive(size * (size - c) ** 2 * (size + 2 * c) >= 0),
                squared * (size**2 + _signed**2 - 3 * c**2),
            ],
            why="x(x − c)²(x + 2c) ≥ 0 where x ≥ 0",
        )
    total = summation(s, N, size)
    scaled = have(
        c**3 * (N * c) <= c**3 * (3 * total), by=[rows, second * c**2, fourth], why="summing"
    )
    know(divided(c**3, N * c, 3 * total, scaled))
