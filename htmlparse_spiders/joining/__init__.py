"""Making one record of a story or thread that goes on over several pages."""
