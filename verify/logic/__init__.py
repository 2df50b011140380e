"""The trusted code: every PASS and every FAIL is accepted here, and nowhere else.

terms, substitution    what can be said
polynomial, normal     when two things said are the same
rules, axioms          what can be proved
domains                where what is said has a meaning
values, evaluator      what is true of one exact instance
certificate, verdicts  what saved evidence establishes
"""
