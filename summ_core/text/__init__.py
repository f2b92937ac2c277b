"""This package splits prose into tokens and sentences, and holds rules about English wording."""
