"""Measures of a summary, and intervals for their means."""
