"""Hashed n-grams and whole-number layers, which the packaged model is built of, and the scorer of 0.2."""
