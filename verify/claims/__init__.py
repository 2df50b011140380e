"""Papers and their claims, and the run that gathers the evidence on them."""
