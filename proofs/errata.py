"""The words of the errata. Their counterexamples and corrected statements come from the claims."""

INTRODUCTION = [
    "We checked this paper by machine, and are glad to report that its central idea holds, and can "
    "be strengthened. A few statements need correcting. Each comes with a small exact counterexample "
    "that can be checked by hand, and with a corrected statement that is proved for all sizes. We "
    "would welcome word of anywhere that we have misread the text.",
    "K is a labelled kernel matrix, and q is αᵀKα at its optimum. SlackSVM is the dual of Definition 3, and "
    "PrintedSVM is Definition 4 as printed. The paper leaves unsaid that each hard-margin optimum "
    "exists, which it does just when the data are separable. The statements here assume it.",
]

# Noticed in reading. They are not formulas, so nothing checks them.
MISPRINTS = [
    ("Definition 3", "The minimum is over ξ as well as w."),
    ("Theorem 1", "'Fix n ≥ 0' should be n ≥ 1, since the bound divides by n."),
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
    (
        "Appendix D",
        "The first supremum is over class (7), not (6); the bound on the first term uses "
        "Theorem 3, not Theorem 2; and the trace in the moment bound is that of kernel t.",
    ),
]
