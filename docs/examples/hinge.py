"""Does Lemma 1 carry over to the hinge loss? No proof is offered, so the claim is attacked."""

from verify.authoring import *
from verify.library.svm import HALF, C, alpha, kernel

K = kernel("K")
hinge = Program(
    "HingeDual",
    parameters=[K, C],
    variables=[alpha],
    maximise=total(alpha) - HALF * (alpha.T @ K @ alpha),
    subject_to=[alpha >= 0, alpha <= C],
)

claim = Claim("hinge-lemma-1", "Lemma 1 for the hinge loss: ‖α‖₁ = q")
claim.conjectures(
    given=[K, C > 0, hinge.solution(K, C, alpha)], shows=Eq(norm1(alpha), alpha.T @ K @ alpha)
)
