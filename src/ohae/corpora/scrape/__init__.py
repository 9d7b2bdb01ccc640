"""A polite client and a parser per site."""
