"""Fast paths with hand-written backward passes. Each equals a plain equation, as tests hold."""
