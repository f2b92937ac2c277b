"""A summary comes back in the spelling and at the places of the text that the user gave."""
