"""This package reads and writes files: documents, tables, corpora and downloaded models."""
