"""The figures, drawn from the claims' own formulas."""
