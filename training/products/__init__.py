"""Training the rankers of the product format: `python -m training.products`."""
