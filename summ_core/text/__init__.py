"""From prose to tokens and back."""
