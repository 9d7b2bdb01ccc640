"""Further experiments on the thesis's question."""
