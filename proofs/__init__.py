"""The paper, result by result. claims.py lists them."""
