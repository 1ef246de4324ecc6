"""Training the rankers that find posts, and a piece's next page."""
