"""Getting records safely to where the user wants them."""
