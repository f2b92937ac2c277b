"""Looking inside a model. Explanation knows the Seq2Seq protocol and no model."""
