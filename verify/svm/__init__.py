"""Kernels, data sets, and the certified solver of the SVM dual."""
