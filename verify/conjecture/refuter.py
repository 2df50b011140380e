"""Where counterexamples are looked for. Every candidate is exact, and judged as it was typed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from random import Random

from flint import fmpq, fmpq_mat

from ..crosschecks.draws import NUMBERS, Draws, at_random
from ..logic.terms import Eq, Term
from ..logic.values import Undefined, value
from ..notation.structure import conjuncts
from ..numerics.ldl import ldl
from ..numerics.rationals import as_fmpq, as_fraction
from .candidates import Candidate, Shape, slots, sum_of_squares
from .model import Conjecture

SCALES = [
    fmpq(10) ** power for power in (0, 1, -1, 2, -2, 4, -4, 8, -8, 16, -16, 48, -48, 200, -200)
]
ONE_POINT: list[Shape] = [*(((power, (1,)),) for power in (0, 1, -1, 2)), ((0, (0,)),)]
TWO_POINTS: list[Shape] = [
    *(((a, (1, 0)), (b, (0, 1))) for a, b in product((0, 1), repeat=2)),
    *(((power, f),) for power in (0, 1) for f in ((1, 0), (0, 1), (1, -1), (1, 1))),
]
SHAPES_TRIED = 1500


MAX_LEAST_SIZE = 12  # that a hypothesis such as n ≥ 3 may ask for
MEMBERS = [2, 1, 2, 3, 2, 5, 12]  # of a family


def shapes_for(count: int, two_points: bool) -> Iterator[Sequence[Shape]]:
    """A shape for each of so many kernels: every choice, or a sample if there are too many."""
    menu, random = TWO_POINTS if two_points else ONE_POINT, Random(0)
    if len(menu) ** count <= SHAPES_TRIED:
        return product(menu, repeat=count)
    return (random.choices(menu, k=count) for _ in range(SHAPES_TRIED))


def equal_kernels(conjecture: Conjecture, size: int = 1) -> Iterator[Candidate]:
    """Identity matrices, with simple parameters that meet their conditions and then with others."""
    random, seen = Random(0), set()
    names = conjecture.parameters
    unit = fmpq_mat([[int(i == j) for j in range(size)] for i in range(size)])
    for trial in range(2000 if names else len(MEMBERS)):
        choose = at_random(random)
        members = MEMBERS[trial % len(MEMBERS)] if conjecture.has_family else 1
        parameters = {
            x: choose(NUMBERS) * choose([1, 1, 1, *SCALES[:7]]) if trial else fmpq(1) for x in names
        }
        start = Candidate(
            conjecture,
            [unit] * len(slots(conjecture, members)),
            parameters,
            [(-1) ** i for i in range(size)],
            members,
        )
        if (key := (members, *parameters.values())) not in seen and start.meets_conditions:
            seen.add(key)
            yield start


def simple_instances(conjecture: Conjecture, count: int) -> Iterator[Candidate]:
    """Equal kernels at each scale, and then this many at random, with the fewest points that matter."""
    sizes = range(1 + conjecture.has_bias, MAX_LEAST_SIZE + 1)
    size = next((x for x in sizes if any(equal_kernels(conjecture, x))), sizes[0])
    for start in islice(equal_kernels(conjecture, size), 3):
        yield from map(start.scaled, SCALES)
    yield from drawn(conjecture, size, count)


def on_several_points(conjecture: Conjecture) -> Iterator[Candidate]:
    """Many orthogonal points, extreme shapes on two points, and then matrices drawn at random."""
    starts = list(islice(equal_kernels(conjecture), 40))
    for times in (4, 12, 48):  # size alone can break a bound that has a constant in it
        yield from (
            each.scaled(scale).repeated(times)
            for each in starts[:2]
            for scale in SCALES[: 5 if times < 20 else 3]
        )
    for start in starts[:1] if conjecture.kernels else ():
        for M, shapes in product(
            (10, 10**4, 10**12), shapes_for(len(start.matrices), two_points=True)
        ):
            yield start.shaped(shapes, M)
    for size in (1, 2, 3, 4):
        yield from drawn(conjecture, size, 200)


def drawn(conjecture: Conjecture, size: int, count: int) -> Iterator[Candidate]:
    """Candidates with this many points, at random."""
    random, starts = Random(0), list(islice(equal_kernels(conjecture, size), count))
    for _ in range(count if starts else 0):
        draws = Draws(at_random(random), SCALES[: random.choice([1, 3, 9])])
        start = random.choice(starts)
        labels = [1, *(random.choice([-1, -1, 1]) for _ in range(size - 1))]
        yield replace(
            start,
            matrices=[fmpq_mat(draws.psd_matrix(size)) for _ in start.matrices],
            labels=labels,
        )


def excess(candidate: Candidate, conclusion: Term) -> float:
    """How far the conclusion is from holding, relative to its two sides: at most 1, and −2 if unmet."""
    worst = -2.0
    for relation in conjuncts(conclusion) if candidate.quantities else ():
        with suppress(Undefined, ZeroDivisionError):
            left, right = (as_fraction(value(x, candidate.quantities or {})) for x in relation.args)
            share = float((left - right) / (abs(left) + abs(right)))
            worst = max(worst, abs(share) if isinstance(relation, Eq) else share)
    return worst


def climbed(
    starts: Iterable[Candidate], score: Callable[[Candidate], float], steps: int
) -> Iterator[Candidate]:
    """Better and better candidates, by small random changes to the best few of the starts."""
    random, ranked = Random(0), sorted(starts, key=score, reverse=True)
    for best in ranked[:2] + ranked[len(ranked) // 4 :][:1]:
        height = score(best)
        for _ in range(steps):
            if (new := score(changed := _changed(best, random))) > height:
                best, height = changed, new
                yield best


def _changed(candidate: Candidate, random: Random) -> Candidate:
    """With one parameter, the scale of the kernels, or one kernel's LDLᵀ factors changed."""
    step = 10 ** random.uniform(-2.5, 0.5)

    def times(number: fmpq) -> fmpq:
        return _rounded(float(number) * 10 ** random.gauss(0, step))

    matrices = list(candidate.matrices)
    parameters = dict(candidate.parameters)
    size = candidate.size
    place = random.randrange(-len(parameters) - 1, len(matrices))
    if place < -1:
        x = list(parameters)[place + 1]
        moved = _rounded(float(parameters[x]) + random.gauss(0, step))
        return replace(
            candidate, parameters=parameters | {x: random.choice([times(parameters[x]), moved])}
        )
    if place == -1:
        return candidate.scaled(times(fmpq(1)))
    squares = [(pivot, vector) for _, pivot, vector in ldl(matrices[place].tolist()) or ()]
    direction = [fmpq(random.randint(-1, 1)) for _ in range(size)]
    if len(squares) < size and random.random() < 0.2:  # now and then the rank grows
        squares.append((fmpq(1, 1000), direction))
    if random.random() < 0.5:
        squares = [(times(pivot), vector) for pivot, vector in squares]
    else:
        squares = [
            (
                pivot,
                [_rounded(float(x) + random.gauss(0, step) * random.randint(0, 1)) for x in vector],
            )
            for pivot, vector in squares
        ]
    matrices[place] = sum_of_squares(
        ((_rounded(float(p)), [_rounded(float(x)) for x in v]) for p, v in squares), size
    )
    return replace(candidate, matrices=matrices)


def _rounded(number: float) -> fmpq:
    return as_fmpq(Fraction(f"{max(min(number, 1e60), -1e60):.5g}"))
