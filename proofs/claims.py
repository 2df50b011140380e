"""Every claim, in the order of the reports."""

from . import (
    appendix_b,
    definition_4,
    kkt_hard_margin,
    kkt_slack,
    lemma_1,
    lemma_2,
    lemma_3,
    theorem_2,
    theorem_3,
    theorem_3_tree,
    theorem_6,
)

TITLE = "Optimality Implies Kernel Sum Classifiers are Statistically Efficient"
CLAIMS = [
    kkt_hard_margin.claim,
    kkt_slack.claim,
    definition_4.claim,
    lemma_1.claim,
    lemma_2.claim,
    lemma_3.claim,
    lemma_3.printed_dual_claim,
    theorem_2.claim,
    theorem_3.claim,
    theorem_3_tree.claim,
    appendix_b.claim,
    theorem_6.claim,
]
