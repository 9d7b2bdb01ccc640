"""The thesis's tables and plots."""
