"""This package separates a text's story (its body text) from headings, markup and other layout."""
