"""Architectures written as one class each, unlike the RNN model, which is built from parts."""
