"""Finding the right page: the index, the router and the ranking."""
