"""`prove` and `best`: typed inequalities between SVMs, decided by search and then checked."""
