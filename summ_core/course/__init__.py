"""The course: its lessons, and the static site that holds them."""
