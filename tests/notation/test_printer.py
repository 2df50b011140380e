import pytest

from verify.authoring import Eq, array, listed, real
from verify.library.svm import n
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
