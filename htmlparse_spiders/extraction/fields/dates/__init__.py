"""When the piece was published and updated."""
