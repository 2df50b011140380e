"""What can only object to a statement: exact instances, and solves in mpmath and in cvxpy."""
