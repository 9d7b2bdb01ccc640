"""A project folder: making one, and switching its preset."""
