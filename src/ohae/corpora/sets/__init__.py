"""The sets of sentences that are drawn or built from the corpora."""
