"""What Theorems 4 and 5 are for: bounds on the risk. These rest on Theorem 1, which is cited."""

from functools import partial

from verify.authoring import *

from . import theorem_1
from .classes import LETTERS, SMALL, SUBSETS, SUMS, complexity
from .moment_lemma import ETA
from .theorem_1 import PARAMETERS, delta, gamma, risk_bound
from .theorem_4 import theorem_4
from .theorem_5 import theorem_5

claim = Claim(
    "risk-bounds",
    "The risk bounds: Theorem 1 with the complexities of Theorems 4 and 5",
    place="Sections 2.3 and 4",
    reading="The paper quotes Theorem 1 for the class (5), and we assume it for the classes (6) "
    "and (7) too. Its inequality is a hypothesis here, so each conclusion holds with the "
    "probability that it does, at least 1 − δ. For every η > 0 some members h come within "
    "η of the supremum, so the conclusion holds for every such η.",
    letters=LETTERS
    | theorem_1.LETTERS
    | {"eta": "how far the members h fall short of the supremum, at most"},
    shorthands=[shorthand("eta_0", ETA), shorthand("e", Exp(1))],
)
eta = real("eta")
by_theorem_1 = theorem_1.claim.supplies(risk_bound(complexity + eta))


def proof(theorem: Fact, bound: Term) -> None:
    """Put the bound on the complexity into Theorem 1's inequality."""
    derive(Log(4 / delta) > 0, by=derive(4 / delta > 1))
    smaller = have(complexity <= bound, by=theorem())
    have(risk_bound(bound + eta), by=[by_theorem_1, smaller * (2 / gamma)])


for title, theorem, members in (
    ("For sums", theorem_4, SUMS.members),
    ("For subsets", theorem_5, SUBSETS.members),
):
    bound = theorem.shows.second
    claim.proves(
        title,
        given=[theorem.given, PARAMETERS, eta > 0, by_theorem_1],
        shows=risk_bound(bound + eta),
        stated_as=[members],
        at_most=SMALL,
    )(partial(proof, theorem, bound))
