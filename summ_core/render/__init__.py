"""The viewers, and the one shell of every HTML page that we save."""
