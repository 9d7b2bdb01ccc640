"""Verdicts from a language model."""
