"""Reviewers' verdicts on the drawn test sentences."""
