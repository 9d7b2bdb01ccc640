"""The phrases behind a flag."""
