"""A model on disk: one folder. docs/checkpoints.md describes the format."""
