"""Proved lemmas that any paper on SVMs needs."""

from . import exponentials, reals  # noqa: F401  (registers what goes without saying about each operator)
