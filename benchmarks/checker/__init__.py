"""Training and measuring the default checker."""
