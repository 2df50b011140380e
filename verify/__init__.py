"""Machine-checked claims about kernel SVMs. Names load on first use, so that start-up is quick."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"
_HOMES = {
    "prove": "conjecture.answers",
    "best": "conjecture.answers",
    "dual_svm": "svm.api",
    "KernelSumClassifier": "svm.classifier",
    "to_sympy": "notation.sympy_export",
    "from_sympy": "notation.sympy_import",
    "NotSeparable": "svm.solution",
    "BadInput": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
