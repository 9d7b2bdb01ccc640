"""The sheets that moderators work from."""
