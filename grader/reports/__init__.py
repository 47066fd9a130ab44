"""Formats results. Nothing here decides a verdict or a score."""
