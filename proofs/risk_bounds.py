"""What Theorems 4 and 5 are for: bounds on the risk. These rest on Theorem 1, which is cited."""

from functools import partial

from verify.authoring import *

from . import theorem_1
from .classes import SMALL, complexity
from .theorem_1 import PARAMETERS, delta, gamma, risk_bound
from .theorem_4 import theorem_4
from .theorem_5 import theorem_5

claim = Claim(
    "risk-bounds",
    "The risk bounds: Theorem 1 with the complexities of Theorems 4 and 5",
    place="Sections 2.3 and 4",
    reading="Theorem 1's inequality is a hypothesis here, so each conclusion holds with the "
    "probability that it does, at least 1 − δ. Its letters are explained on its own page. The members "
    "h come as near to the supremum as one likes, and the conclusion does not mention them.",
)
by_theorem_1 = theorem_1.claim.supplies(risk_bound(complexity))


def proof(theorem: Fact, bound: Term) -> None:
    derive(Log(4 / delta) > 0, by=derive(4 / delta > 1))
    smaller = have(complexity <= bound, by=theorem())
    have(risk_bound(bound), by=[by_theorem_1, smaller * (2 / gamma)])


for title, theorem in {"For sums": theorem_4, "For subsets": theorem_5}.items():
    bound = theorem.shows.second
    claim.proves(
        title,
        given=[theorem.given, PARAMETERS, by_theorem_1],
        shows=risk_bound(bound),
        at_most=SMALL,
    )(partial(proof, theorem, bound))
