"""Ridge regression, from its primal in SymPy to a checked dual."""

from sympy import Eq, MatrixSymbol, Symbol, symbols

from verify.authoring import Claim, Program

n, d = symbols("n d", integer=True, positive=True)
lam = Symbol("lambda", positive=True)
X, w = MatrixSymbol("X", n, d), MatrixSymbol("w", d, 1)
y, r, alpha = (MatrixSymbol(name, n, 1) for name in ("y", "r", "alpha"))

ridge = Program(
    "Ridge",
    parameters=[X, y, lam],
    variables=[w, r],
    minimise=lam * w.T * w / 2 + r.T * r / 2,
    subject_to={alpha: Eq(y - X * w, r)},
)
derived = Claim("ridge-dual", "Ridge regression: its KKT conditions and its dual").derives(ridge)
