"""Who wrote the piece."""
