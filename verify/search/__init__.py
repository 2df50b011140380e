"""The search for proofs and counterexamples by semidefinite programming. None of it is trusted."""
