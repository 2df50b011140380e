"""From a declared convex quadratic program to its KKT conditions, its dual and its optima."""
