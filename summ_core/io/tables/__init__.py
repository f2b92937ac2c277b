"""Tables of texts: reading corpora and batches in any layout, and writing results."""
