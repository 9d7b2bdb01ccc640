"""Comparing two revisions of a project."""
