"""Scoring a summarizer on a corpus."""
