"""Vectors, matrices and abbreviations for writing terms, and the printer for reading them."""
