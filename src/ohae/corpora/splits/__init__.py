"""Dividing each corpus into what trains, what chooses and what is only reported."""
