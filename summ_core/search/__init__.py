"""Finding likely summaries. Search knows the Seq2Seq protocol and no model."""
