"""A model on disk: one folder. docs/formats.md describes the format."""
