"""This package reads the text of a document. `file_types` chooses the reader for each file."""
