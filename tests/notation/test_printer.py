import pytest

from verify.authoring import Eq, array, listed, real, squared_norm, tabulate, trace
from verify.library.svm import i, j, n
from verify.logic.terms import Rejected
from verify.notation.printer import latex


def test_names_and_entries_that_would_look_alike():
    assert latex(Eq(real("v_1"), array("v", n)[1])) == "v_1 =[v]_1"
    for build in (
        lambda: real("a₁"),
        lambda: real("а"),
        lambda: listed([[1, 2], [3]]),
        lambda: listed([1, 2])[3],
    ):
        with pytest.raises(Rejected):
            build()


@pytest.mark.parametrize(
    "name, shown", [("K_1", "K_1"), ("K_rbf", r"K_{\mathrm{rbf}}"), ("K_a_b", r"K_{a\_b}")]
)
def test_subscripts_print_as_meant(name, shown):
    assert latex(real(name)) == shown


A, B, u = array("A", n, n), array("B", n, n), array("u", n)


@pytest.mark.parametrize(
    "term, shown",
    [
        (trace(A @ B), "Tr(AB)"),
        (trace(A @ B.T), "Tr(ABᵀ)"),
        (trace(A.T @ B), "Tr(AᵀB)"),
        (trace((A @ B).T @ A), "Tr((AB)ᵀA)"),
        (trace((A + B) @ A), "Tr((A + B)A)"),
        (squared_norm(A.T @ (A @ u - u)), "‖Aᵀ(Au − u)‖²"),
        (squared_norm(tabulate({i: n}, A[i].T @ B[i])), "‖(i ∈ [n] ↦ A[i]ᵀB[i])‖²"),
        (trace(tabulate({i: n, j: n}, A[i].T @ u)), "Tr((i, j ∈ [n] ↦ A[i]ᵀu))"),
    ],
)
def test_only_a_matrix_product_is_printed_as_one(term, shown):
    assert str(term) == shown
