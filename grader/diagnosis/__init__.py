"""Finds the bug behind a failure, and the smallest puzzle that shows it. Nothing here affects a score."""
