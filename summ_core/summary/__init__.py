"""This package prepares a user's text for a model, and turns the model's output into a summary."""
