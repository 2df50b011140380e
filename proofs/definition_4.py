"""Definition 4 is not the dual of Definition 3, unless C = 1."""

from verify.authoring import *
from verify.library.svm import HALF, C, alpha, d, gram, labels, n, phi, xi, y

from .programs import definition_3, printed_dual, w

claim = Claim(
    "definition-4",
    "Definition 4: the printed slack dual is the dual of Definition 3",
    place="Section 2.2",
    fault="Definition 4 subtracts ½‖ξ‖², where the derivation gives (C/2)‖ξ‖². The two agree only "
    "at C = 1, and Theorem 6 takes C = ½.",
    replaced_by=["kkt-slack"],
)
derived = definition_3.duality
primal = definition_3.solution(phi, y, C, w, array("xi_P", n))
dual = printed_dual.solution(gram(phi, y), C, alpha, xi)
ONE_POINT = {n: 1, d: 1, phi: [[1]], y: [1], C: HALF}

claim.shows_dual(definition_3, printed=dual.value)
claim.refutes(
    "The two optimal values are equal",
    given=[derived.setting, labels, primal, dual],
    shows=Eq(primal.value, dual.value),
    example=ONE_POINT,
)
claim.refutes(
    "The printed objective is the derived one",
    given=lambda: [derived.setting, labels, derived.kkt],
    shows=lambda: Eq(derived.dual.objective, dual.value),
    example=ONE_POINT,
)
