"""Replaying a saved report with the trusted code, and making its pages again."""
