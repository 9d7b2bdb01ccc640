"""An audit as plain words, JSON and one HTML page."""
