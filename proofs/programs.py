"""Definitions 1 to 4, as printed. K is the paper's labelled kernel matrix, and φ[i] is φ(xᵢ)."""

from verify.authoring import *
from verify.library.svm import HALF, C, DualSVM, alpha, d, hard_margin, i, n, phi, with_slack, xi, y

w, r = array("w", d), array("r", n)
margin = y[i] * (w.T @ phi[i])

definition_1 = Program(
    "Primal",
    parameters=[phi, y],
    variables=[w],
    minimise=HALF * squared_norm(w),
    subject_to={alpha: each(i, n, 1 - margin <= 0)},
)

definition_2 = hard_margin

definition_3 = Program(
    "SlackPrimal",
    parameters=[phi, y, C],
    variables=[w, xi],
    minimise=HALF * squared_norm(w) + C / 2 * squared_norm(xi),
    subject_to={alpha: each(i, n, 1 - margin <= xi[i]), r: xi >= 0},
    given=C > 0,
)

# Definition 4 subtracts ½‖ξ‖². The dual of Definition 3 subtracts (C/2)‖ξ‖²; see kkt_slack.py.
printed_dual = DualSVM("PrintedSVM", penalty=1)
true_dual = with_slack
DUALS = {"Under the true dual": true_dual, "Under Definition 4 as printed": printed_dual}
