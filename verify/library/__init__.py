"""Proved lemmas about reals, sums, exponentials, sign vectors and the duals of the SVM."""
