"""The words of the errata. Their counterexamples and corrected statements come from the claims."""

INTRODUCTION = [
    "We checked this paper by machine, and are glad to report that its central idea holds, and can "
    "be strengthened. A few statements need correcting. Each comes with a small exact counterexample "
    "that can be checked by hand, and with a corrected statement that is proved for all sizes. We "
    "would welcome word of anywhere that we have misread the text.",
    "The strengthening is sharp-sum: the reciprocals of q add up. It takes the power of m out of "
    "Theorems 4 and 5, in sharp-rademacher-sum and sharp-rademacher-subset. It also gives the "
    "bounds that Section 6 credits to Theorem 3 at every m, which that theorem gives only at "
    "powers of two: see figure-1-bounds.",
    "K is a labelled kernel matrix, and q is αᵀKα at its optimum. SlackSVM is the dual of "
    "Definition 3, and PrintedSVM is Definition 4 as printed. As in Section 2.2, a hard margin "
    "assumes that the kernel separates the data.",
]

# Noticed in reading. They are not formulas, so nothing checks them.
MISPRINTS = [
    ("Definition 3", "The minimum is over ξ as well as w."),
    ("Theorem 1", "'Fix n ≥ 0' should be n ≥ 1, since the bound divides by n."),
    ("Theorem 2", "A comma is missing between α₂ and α₁₊₂."),
    (
        "Theorem 3's sketch",
        "It cites Theorem 3 three times where it uses Theorem 2, and the floor "
        "goes round log₂ m, not log₂ 3.",
    ),
    ("Section 5", "Theorem 6's proof mirrors that of Theorem 2, not Theorem 3."),
    ("Section 7", "The first α in the quadratic form lacks its transpose."),
    ("Appendix A", "The last two lines have = where they mean ≤."),
    ("Appendix B", "A string b₀…bⱼ has j + 1 bits, and is counted as having j."),
    ("Claim 1", "Its step is said to assume the case j − 1, and goes from j to j + 1."),
    ("Appendix B", "The bound by the largest q is restated, and is derived only in Section 3."),
    ("Appendix C", "In the first inclusion, φ_Σ lacks its argument."),
    ("Appendix D", "In the first line, h(xᵢ, yᵢ) is h(xᵢ)."),
    (
        "Appendix D",
        "The first supremum is over class (7), not (6); the bound on the first term uses "
        "Theorem 3, not Theorem 2; and the trace in the moment bound is that of kernel t.",
    ),
]
