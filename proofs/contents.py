"""Every claim, in the order of the reports."""

from . import (
    appendix_b,
    definition_4,
    kkt_hard_margin,
    kkt_necessary,
    kkt_slack,
    lemma_1,
    lemma_2,
    lemma_3,
    moment_lemma,
    remarks,
    section_5,
    section_6,
    single_kernel,
    theorem_2,
    theorem_3,
    theorem_3_tree,
    theorem_4,
    theorem_5,
    theorem_6,
)
from .beyond import kernel_products, sharp_rademacher, sharp_sum, slack_no_constant, slack_repair

CLAIMS = [
    # The programs
    kkt_hard_margin.claim,
    kkt_necessary.claim,
    kkt_slack.claim,
    definition_4.claim,
    # Sums of kernels
    lemma_1.claim,
    theorem_2.claim,
    theorem_3.claim,
    theorem_3_tree.claim,
    appendix_b.claim,
    # Rademacher complexity
    single_kernel.theorem_1,
    single_kernel.claim,
    theorem_4.claim,
    theorem_4.trace_claim,
    theorem_4.ball_claim,
    moment_lemma.claim,
    theorem_5.claim,
    theorem_5.one_kernel,
    # Slack
    lemma_2.claim,
    lemma_3.claim,
    lemma_3.printed_dual_claim,
    theorem_6.claim,
    section_5.claim,
    # The experiment, and the remarks
    section_6.claim,
    remarks.figure_1,
    remarks.introduction,
    remarks.exponents,
    remarks.labels_absorbed,
    remarks.optimal_value,
    remarks.more_kernels,
    remarks.subset_factor,
    remarks.best_moment,
    # Beyond the paper
    sharp_sum.claim,
    sharp_rademacher.sum_claim,
    sharp_rademacher.subset_claim,
    slack_repair.claim,
    slack_no_constant.claim,
    kernel_products.claim,
]
