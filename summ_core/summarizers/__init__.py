"""From text to a Summary."""
