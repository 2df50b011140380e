"""Search for a violation of a conjecture: random and extreme instances, then local search."""

import numpy as np
from numeric_claims import Floats, judge

CLEAR = 1e-5  # the smallest relative violation that counts
BATCH, PARENTS, STARTS = 96, 8, 4
SHAPES = [(1, 1, 14), (2, 1, 26), (3, 1, 10)]  # points, family members, rounds
FAMILY_SHAPES = [
    (1, 1, 3),
    (2, 1, 3),
    (1, 2, 8),
    (1, 6, 8),
    (1, 40, 3),
    (2, 2, 14),
    (2, 3, 10),
    (3, 3, 4),
]


def first_genes(random, kernels, parameters, n):
    """Random instances, among them ones with equal, diagonal, nearly singular and tiny kernels."""
    count = 3 * BATCH

    def sometimes(share, usual, special):
        return np.where(random.random((count,) + (1,) * (usual.ndim - 1)) < share, special, usual)

    def logs(*shape):
        spread = random.choice([0.1, 1, 2, 5], (count,) + (1,) * len(shape))
        return random.normal(size=(count, *shape)) * spread

    factors = random.normal(size=(count, kernels, n, n))
    factors = sometimes(0.3, factors, np.sign(factors))
    factors = sometimes(0.3, factors, factors * (np.arange(n) == 0))
    factors = sometimes(0.15, factors, np.eye(n))
    rows, scales = sometimes(0.5, logs(kernels, n, 1) / 2, 0), logs(kernels, 1, 1)
    shared = random.random((count, 1, 1, 1)) < 0.25
    return {
        "factors": np.where(shared, factors[:, :1], factors),
        "rows": np.where(shared, rows[:, :1], rows),
        "scales": sometimes(0.2, scales, 0),
        "scale": logs(1, 1, 1),
        "parameters": logs(parameters),
        "signs": random.normal(1.5, 1, (count, parameters)),
        "round": random.normal(-0.5, 1, (count, 1)),
        "labels": random.normal(size=(count, n)),
        "copies": logs(1, 1) * 2,
    }


def instances(genes, names, claim, m):
    """The batch that the genes stand for. Its kernels are definite, so every optimum exists."""
    factors = genes["factors"] * np.exp(genes["rows"].clip(-5, 5))
    kernels = factors @ factors.swapaxes(2, 3)
    kernels = (kernels + kernels.swapaxes(2, 3)) / 2
    kernels += np.eye(kernels.shape[2]) * (1e-7 * kernels + 1e-12)
    kernels *= np.exp((genes["scales"] + genes["scale"]).clip(-12, 12))
    numbers = np.exp(genes["parameters"].clip(-9, 9)) * np.sign(genes["signs"])
    numbers = np.where(genes["round"] > 0, np.ceil(8 * abs(numbers)) / 8, numbers)
    values = {name: kernels[:, i] for i, name in enumerate(names)}
    values |= {name: numbers[:, i, None, None] for i, name in enumerate(claim.parameters)}
    labels = np.where(genes["labels"] > 0, 1, -1)
    return Floats(values, labels, np.exp(genes["copies"].clip(0, 14)).round(), m)


def children(random, parents):
    """The parents, and changes of them of many sizes."""
    chosen = random.integers(PARENTS, size=BATCH - PARENTS)
    step = 10 ** random.uniform(-2, 0.4, len(chosen))
    genes = {}
    for name, gene in parents.items():
        noise = random.normal(size=gene[chosen].shape) * (random.random(gene[chosen].shape) < 0.4)
        genes[name] = np.concatenate([gene, gene[chosen] + (noise.T * step).T])
    return genes


def violation(claim, seed=0):
    """A counterexample that the precise solver confirms, or None if the search finds none."""
    random = np.random.default_rng(seed)
    for n, m, rounds in (FAMILY_SHAPES if claim.families else SHAPES) * STARTS:
        n += claim.has_bias  # one point with a bias has α = 0
        names = claim.kernels + [f"{name}[{t + 1}]" for name in claim.families for t in range(m)]
        genes = first_genes(random, len(names), len(claim.parameters), n)
        for _ in range(rounds if n < 4 else 2):
            with np.errstate(all="ignore"):
                batch = instances(genes, names, claim, m)
                scores = batch.scores(claim)
            best = scores.argsort()[:PARENTS]
            genes = children(random, {name: gene[best] for name, gene in genes.items()})
            if scores[best[0]] < -1e-3:
                break
        for i in best[scores[best] < -CLEAR][:2]:
            example = {
                "kernels": {name: batch.values[name][i].tolist() for name in names},
                "parameters": {name: batch.values[name][i].item() for name in claim.parameters},
                "labels": batch.labels[i].tolist(),
                "copies": int(batch.copies[i].item()),
            }
            if judge(claim, example, example["copies"]) == "violated":
                return example
    return None
