"""What belongs to one visitor: their work and texts, its links, and their open session."""
