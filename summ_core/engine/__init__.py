"""A model with its codec: from a document to ranked summaries."""
