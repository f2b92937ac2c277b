"""Scoring summaries."""
