"""Finding the weights and running them."""
