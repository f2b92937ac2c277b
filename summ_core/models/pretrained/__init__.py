"""Hugging Face models behind the Seq2Seq protocol."""
