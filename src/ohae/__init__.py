"""Korean hate-speech classifiers that do not mistake a mention of a group for an attack on it."""
