"""Networks that are written whole, where the RNN model is filled slot by slot."""
