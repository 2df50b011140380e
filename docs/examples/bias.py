"""The SVM with a bias term: its KKT conditions, its dual, and the bound for two kernels."""

from verify.authoring import *
from verify.library.svm import alpha, by_scaling, d, gram, i, kernel, labels, n, phi, y

w, b = array("w", d), real("b")
primal = Program(
    "BiasPrimal",
    parameters=[phi, y],
    variables=[w, b],
    minimise=squared_norm(w) / 2,
    subject_to={alpha: each(i, n, 1 - y[i] * (w.T @ phi[i] + b) <= 0)},
)

K = kernel("K")
dual = Program(
    "BiasDual",
    parameters=[K, y],
    variables=[alpha],
    maximise=total(alpha) - alpha.T @ K @ alpha / 2,
    subject_to=[alpha >= 0, Eq(y.T @ alpha, 0)],
    given=K,
)

conditions = Claim("bias-kkt", "The SVM with a bias: its KKT conditions and its dual")
derived = conditions.derives(primal)
conditions.includes(
    "The dual is as declared", derived.dual_is(dual.solution(gram(phi, y), y, alpha))
)

K1, K2 = kernel("K_1"), kernel("K_2")
a1, a2, a = array("alpha_1", n), array("alpha_2", n), array("alpha_1+2", n)
first, second, both = (
    dual.solution(K1, y, a1),
    dual.solution(K2, y, a2),
    dual.solution(K1 + K2, y, a),
)
q1, q2, q = a1.T @ K1 @ a1, a2.T @ K2 @ a2, a.T @ (K1 + K2) @ a

two_kernels = Claim("bias-two-kernels", "Two kernels, with a bias: q₁₊₂ ≤ (q₁ + q₂)/4")


@two_kernels.proves(given=[K1, K2, labels, first, second, both], shows=q <= (q1 + q2) / 4)
def quarter():
    by_scaling(first, total(a1), q1)
    by_scaling(second, total(a2), q2)
    by_scaling(both, total(a), q)
    have(first.objective(2 * a) <= first.value, by=first.beats(2 * a))
    have(second.objective(2 * a) <= second.value, by=second.beats(2 * a))
    have(q <= (q1 + q2) / 4, why="adding the two")
