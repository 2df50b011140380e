"""What a run finds, as plain data. It is all that the pages and `recheck` work from."""
