"""Explanations as pages, images and terminal output."""
