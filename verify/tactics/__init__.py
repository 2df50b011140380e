"""Untrusted search for proofs. Whatever it finds ends in calls to the checker's rules."""
