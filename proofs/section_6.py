"""Section 6: the experiment behind Figure 1. It is run in experiment.py, which is slow to load."""

from verify.authoring import Claim
from verify.claims.paper import Settings
from verify.results.exhibits import Block
from verify.results.notes import Observation


def observations(settings: Settings) -> list[Observation]:
    from .experiment import run

    return run(settings.seed, settings.digits).observations()


claim = Claim(
    "section-6",
    "Section 6: the experiment and Figure 1",
    place="Section 6",
    reading="The paper gives no parameters, so these are ours: 75 points with unit covariance round "
    "each of (3, ±3, 0, …) for one class and (−3, ±3, 0, …) for the other, in 50 dimensions. It adds "
    "the kernels in one arbitrary order. Here several orders are drawn at random.",
    replaced_by=["figure-1-bounds", "sharp-sum"],
    experiment=observations,
)


@claim.exhibit("Figure 1, with the sharp bound")
def figure_1(settings: Settings) -> list[Block]:
    from .experiment import run

    return run(settings.seed, settings.digits).blocks()
