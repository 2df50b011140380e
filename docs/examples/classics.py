"""Four classics of learning theory, and one claim that is too good to be true."""

from verify.authoring import *
from verify.library.svm import C, alpha, d, gram, i, j, kernel, n, phi, t, xi, y

# 1. The perceptron. At its t-th mistake it has the weights w[t], and z[t] is label times point.

M, k = integer("M"), integer("k")
R, gamma = real("R"), real("gamma")
z, w, u = array("z", M, d), array("w", M + 1, d), array("u", d)

bounded = Hypothesis(each(t, M, squared_norm(z[t]) <= R**2), "the radius")
separated = Hypothesis(each(t, M, u.T @ z[t] >= gamma), "the margin")
update = Hypothesis(each(t, M, Eq(w[t + 1], w[t] + z[t])), "the update")
mistaken = Hypothesis(each(t, M, w[t].T @ z[t] <= 0), "a mistake")
data = [M >= 1, gamma > 0, Eq(squared_norm(u), 1), bounded, separated]

novikoff = Claim("perceptron", "Theorem 1: the perceptron makes at most R²/γ² mistakes")


def progress(k):
    """After k mistakes, the weights have gone far along u, and are still short."""
    return And(u.T @ w[k + 1] >= k * gamma, squared_norm(w[k + 1]) <= k * R**2)


@novikoff.proves(given=[*data, Eq(w[1], 0), update, mistaken], shows=M <= R**2 / gamma**2)
def mistake_bound():
    with induction(k, Implies(k <= M, progress(k))) as always, suppose(k + 1 <= M):
        have(progress(k + 1))
    have(M <= R**2 / gamma**2, by=always(M))


# 2. The SVM with the hinge loss and a bias.

v, b, beta, K = array("v", d), real("b"), array("beta", n), kernel("K")

svm = Program(
    "HingeSVM",
    parameters=[phi, y, C],
    variables=[v, b, xi],
    minimise=squared_norm(v) / 2 + C * total(xi),
    subject_to={alpha: each(i, n, y[i] * (v.T @ phi[i] + b) >= 1 - xi[i]), beta: xi >= 0},
)
svm_dual = Program(
    "TextbookSVM",
    parameters=[K, y, C],
    variables=[alpha],
    maximise=total(alpha) - alpha.T @ K @ alpha / 2,
    subject_to=[alpha >= 0, alpha <= C, Eq(y.T @ alpha, 0)],
    given=K,
)
hinge = Claim("svm-dual", "Theorem 2: the dual of the hinge-loss SVM has a box and one equation")
textbook = svm_dual.solution(gram(phi, y), y, C, alpha)
hinge.includes("The dual is the textbook's", hinge.derives(svm).dual_is(textbook))

# 3. Ridge regression, with the residuals r as variables.

X, r, lam = array("X", n, d), array("r", n), real("lambda")
inner_products = Definition("{1}{1}ᵀ", [X], tabulate({i: n, j: n}, X[i].T @ X[j]))

regression = Program(
    "Ridge",
    parameters=[X, y, lam],
    variables=[v, r],
    minimise=squared_norm(r) / 2 + lam * squared_norm(v) / 2,
    subject_to={alpha: each(i, n, Eq(y[i] - v.T @ X[i], r[i]))},
    given=lam > 0,
)
regression_dual = Program(
    "TextbookRidge",
    parameters=[K, y, lam],
    variables=[alpha],
    maximise=alpha.T @ y - squared_norm(alpha) / 2 - alpha.T @ K @ alpha / (2 * lam),
    given=[K, lam > 0],
)
ridge = Claim("ridge-dual", "Theorem 3: the dual of ridge regression needs only inner products")
textbook = regression_dual.solution(inner_products(X), y, lam, alpha)
ridge.includes("The dual is the textbook's", ridge.derives(regression).dual_is(textbook))

# 4. Gradient descent. At x the function has the gradient g and the value f; it is least at x_s.

L, mu, f, f_s = real("L"), real("mu"), real("f"), real("f_s")
x, x_s, g = array("x", d), array("x_s", d), array("g", d)


def interpolation(g, f):
    """What L-smoothness and μ-strong convexity say of x and x_s, in both orders."""
    e = x - x_s
    curvature = squared_norm(g) + mu * L * squared_norm(e) - 2 * mu * (g.T @ e)
    return [curvature <= 2 * (L - mu) * rise for rise in (f - f_s, f_s - f + g.T @ e)]


def after(step, g):
    """The squared distance to the minimiser after one step."""
    return squared_norm(x - step * g - x_s)


before = squared_norm(x - x_s)
short, slow = 1 / L, (1 - mu / L) ** 2
long, fast = 2 / (L + mu), ((L - mu) / (L + mu)) ** 2
constants = [d >= 1, mu > 0, mu < L]
smooth = [*constants, *interpolation(g, f)]

descent = Claim(
    "gradient-step",
    "Theorem 4: the tight rates of one gradient step",
    reading="The function enters only by the interpolation inequalities between x and the "
    "minimiser, where the gradient is 0. Both are multiplied by 2(L − μ).",
)
descent.conjectures("Step 1/L", given=smooth, shows=after(short, g) <= slow * before)
descent.conjectures("Step 2/(L + μ)", given=smooth, shows=after(long, g) <= fast * before)

slope, height = mu * (x - x_s), f_s + mu * before / 2
attained = [Eq(after(short, slope), slow * before), Eq(after(long, slope), fast * before)]
descent.conjectures(
    "The quadratic of curvature μ attains both rates",
    given=constants,
    shows=And(*interpolation(slope, height), *attained),
)

# 5. The better rate, with the shorter step.

hope = Claim(
    "better-rate",
    "Claim 5: the step 1/L does as well as the step 2/(L + μ)",
    place="Section 5",
    fault="Where the curvature is μ, the step 1/L shrinks the distance only by the factor 1 − μ/L.",
    replaced_by=["gradient-step"],
)
hope.refutes(given=smooth, shows=after(short, g) <= fast * before)

PAPER = Paper(
    "Four Classics",
    [novikoff, hinge, ridge, descent, hope],
    errata=["Claim 5 is false. Theorem 4 has the rate of each step."],
)
