"""Training the rankers that choose a page's title, author and date."""
