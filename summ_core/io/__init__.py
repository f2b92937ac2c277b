"""Reading and writing files: documents, tables and corpora."""
