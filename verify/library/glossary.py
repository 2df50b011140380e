"""What the library's abbreviations are called, and what they are in words."""

from ..notation.abbreviations import psd, total
from ..notation.arrays import Definition
from ..results.notes import Gloss
from . import complementarity, moments
from .inner_products import identity
from .leaving_out import LEFT_OUT
from .powers import power
from .reals import at_most_zero
from .signs import all_signs, expectation, row_with_signs
from .sums import unit
from .svm import DUAL_SVMS, bounded_by, gram, hard_margin, with_slack
from .symmetry import diagonal


def gloss(definition: Definition, name: str, words: str = "") -> Gloss:
    """An entry for the page of definitions. For a program, give its `optimal`."""
    return Gloss(definition.abbreviation, name, words)


_LOSSES = {"hard": "a hard margin", "squared": "squared slack", "hinge": "the hinge loss"}
_DUAL = "The dual of the SVM with {}, {}. Its q is αᵀKα at the optimum, the squared norm of w."

GLOSSARY = [
    gloss(gram, "Labelled kernel matrix", "Point i has the features φᵢ and the label yᵢ."),
    gloss(psd, "Positive semidefinite", "Every kernel matrix is, with its labels or without."),
    *(
        gloss(
            dual.optimal,
            dual.name,
            _DUAL.format(_LOSSES[loss], ["and no bias", "and a bias"][bias]),
        )
        for (loss, bias), dual in DUAL_SVMS.items()
    ),
    *(
        gloss(
            LEFT_OUT[dual].optimal,
            f"{dual.name} without a point",
            "Holding αₖ at 0 takes point k out of the training.",
        )
        for dual in (hard_margin, with_slack)
    ),
    gloss(
        bounded_by,
        "Bound on the objective",
        "At an optimum the objective is q/2. So this says that q ≤ V, and does not say that an "
        "optimum exists.",
    ),
    gloss(
        all_signs,
        "Table of sign vectors",
        "The 2ⁿ rows of σ are the vectors of n signs, each once. The rows for i signs are those "
        "for i − 1 signs, first with 1 added and then with −1.",
    ),
    gloss(
        expectation,
        "Expectation",
        "The average over the sign vectors, where s is the number of a row of σ.",
    ),
    gloss(total, "Sum of entries", "Where v ≥ 0, it is ‖v‖₁."),
    gloss(unit, "Unit vector", "It is 1 at place k, and 0 at every other place."),
    gloss(identity, "Identity matrix"),
    gloss(diagonal, "Diagonal matrix"),
    gloss(at_most_zero, "Indicator", "It is 1 if x ≤ 0, and otherwise 0."),
    gloss(
        power,
        "Power of the positive part",
        "For x > 0 it is the usual power, and otherwise it is 0.",
    ),
    gloss(
        row_with_signs,
        "Row with given signs",
        "The row of σ whose first k signs are those of x, where 0 counts as negative.",
    ),
    gloss(moments.length, "Squared length", "That of u, as K measures it."),
    gloss(moments.walk, "Walk", "Where it is after k steps, if step i is uᵢ times row i of G."),
    gloss(
        moments.spent, "Squared steps", "The squared lengths of a walk's first k steps, added up."
    ),
    gloss(
        moments.excess,
        "Excess",
        "What the induction for the moments shows to be at most 0 on average.",
    ),
    gloss(
        complementarity.is_psd,
        "Semidefinite at a size",
        "The leading k × k block of K is positive semidefinite.",
    ),
    gloss(complementarity.is_bounded, "Bounded quadratic"),
    gloss(
        complementarity.is_kkt_point,
        "KKT point of a quadratic",
        "These conditions say that α maximises bᵀα − ½αᵀKα over α ≥ 0.",
    ),
    gloss(complementarity.joined, "Joined vector", "The first k entries of β, and then x."),
    gloss(
        complementarity.schur,
        "Schur complement",
        "What is left of K when row and column k + 1 are eliminated.",
    ),
]
