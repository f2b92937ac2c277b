"""What a program calls: summarizers, their catalogue, batches and plugins."""
