"""The paper's own entries on the page of definitions. The library's follow them."""

from verify.authoring import gloss
from verify.library.svm import hard_margin, with_slack

from . import appendix_b, appendix_c, appendix_d, section_5, single_kernel, theorem_1
from .beyond import leave_one_out, subset_lower_bound
from .classes import BALL, SUBSETS, SUMS
from .programs import definition_1, definition_3, printed_dual

_COMPLEXITY = (
    "The empirical Rademacher complexity of {} is 𝔼 sup σᵀh/n. The expectation is over a vector σ "
    "of n random signs, and the supremum is over its members h. To bound the supremum is to bound "
    "every choice of one "
    "member for each sign vector, and that is how it is stated."
)
_Q = " Where α ≥ 0, the paper's ‖α‖₁ is the sum of α's entries."

GLOSSARY = [
    gloss(
        definition_1.optimal, "Primal SVM", "Definition 1. Row i of φ is the features of point i."
    ),
    gloss(
        definition_1.feasible, "Separating weights", "They meet the constraints of Definition 1."
    ),
    gloss(
        hard_margin.optimal,
        "Dual SVM",
        "Definition 2, on a labelled kernel matrix K, which the paper writes with a tilde. The "
        "quantity that the paper bounds is q = αᵀKα at this optimum. It is the squared norm of the "
        "classifier's weights, so 1/√q is the margin." + _Q,
    ),
    gloss(definition_3.optimal, "Primal SVM with slack", "Definition 3."),
    gloss(with_slack.optimal, "True dual with slack", "The dual of Definition 3, as derived."),
    gloss(
        printed_dual.optimal,
        "Printed dual with slack",
        "Definition 4 as printed. It is the true dual only at C = 1.",
    ),
    gloss(
        SUMS.member,
        "Class of kernel sums",
        "The class (6), read as written. A member is trained on any n points, whose features under "
        "kernel t are ψₜ, with any labels y. Each kernel alone must have q ≤ B² there. The vector h holds "
        "the member's values on the sample, whose features are φₜ. Only finitely many points occur, so "
        "features of some finite length d lose nothing.",
    ),
    gloss(SUMS.at_most, "Complexity of kernel sums", _COMPLEXITY.format("the class (6)")),
    gloss(
        SUBSETS.member,
        "Class of kernel subsets",
        "The class (7). It is the class (6), but a member sums only the kernels that P marks with 1.",
    ),
    gloss(SUBSETS.at_most, "Complexity of kernel subsets", _COMPLEXITY.format("the class (7)")),
    gloss(
        single_kernel.ONE_KERNEL.member,
        "Class of one kernel",
        "The class (5). A member has any coefficients α on any n points, whose features are ψ.",
    ),
    gloss(
        single_kernel.ONE_KERNEL.at_most,
        "Complexity of one kernel",
        _COMPLEXITY.format("the class (5)"),
    ),
    gloss(
        BALL.member,
        "Ball",
        "The classifiers whose weights, over all m feature spaces, have a squared norm of at most ρ.",
    ),
    gloss(BALL.at_most, "Complexity of a ball", _COMPLEXITY.format("a ball")),
    gloss(theorem_1.loss, "Lipschitz loss", "The ψ of Theorem 1."),
    gloss(theorem_1.epsilon, "Confidence term", "The ε of Theorem 1."),
    gloss(
        leave_one_out.errors,
        "Leave-one-out errors",
        "Row k of β is the solution without point k. A margin of 0 counts as an error.",
    ),
    gloss(
        appendix_b.block,
        "Labels that share a prefix",
        "How many of the labels from a to b differ from t in the last j bits at most.",
    ),
    gloss(
        appendix_b.depth,
        "Depth of a kernel",
        "The number of forks above label t. There is a fork wherever the count of labels that "
        "share its prefix grows.",
    ),
    gloss(
        appendix_c.norm_of_sum,
        "Norm of a signed sum",
        "Over all m feature spaces, as in Appendix C.",
    ),
    gloss(appendix_d.r_norm, "Second factor", "That of Appendix D, with r = 2⌈ln m⌉."),
    gloss(appendix_d.form_power, "Power of a form"),
    *(
        entry
        for title, found in section_5.CLASSES.items()
        for entry in (
            gloss(
                found.member,
                f"Class of {title}",
                "It is that theorem's class, with slack at C = ½.",
            ),
            gloss(found.at_most, f"Complexity in {title}"),
        )
    ),
    *subset_lower_bound.GLOSSARY,
]
