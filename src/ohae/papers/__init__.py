"""The two papers' experiments, and further studies."""
