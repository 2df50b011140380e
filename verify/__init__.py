"""Machine-checked claims about kernel SVMs."""
