import importlib
import pkgutil

import pytest

from verify import library
from verify.tactics.lemma import Lemma

LEMMAS = {
    name: found
    for module in pkgutil.iter_modules(library.__path__)
    for name, found in vars(importlib.import_module(f"verify.library.{module.name}")).items()
    if isinstance(found, Lemma)
}


@pytest.mark.parametrize("name", LEMMAS)
def test_library_lemmas_are_proved_from_nothing(name):
    theorem = LEMMAS[name].theorem
    assert theorem.formula == LEMMAS[name].formula and not theorem.assumptions
