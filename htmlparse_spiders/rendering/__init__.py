"""Pages that build their content in a browser, inside the same limits."""
