"""Page layout is told from the story: the roles of blocks, and what is left out."""
