"""The metadata fields of the parse format."""
