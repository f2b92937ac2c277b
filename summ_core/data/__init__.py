"""Reading files and corpora, and batching them."""
