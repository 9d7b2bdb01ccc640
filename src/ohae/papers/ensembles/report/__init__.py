"""The ensemble paper's tables and plots."""
