"""Fitting the weights that combine several models."""
