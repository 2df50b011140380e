"""Replaying a saved report with the trusted code, and the printer that wrote its statements."""
