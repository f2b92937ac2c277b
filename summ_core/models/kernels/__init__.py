"""Fast paths with hand-written backward passes. Tests check each against its plain equation."""
