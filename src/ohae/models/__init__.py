"""The classifier protocol, the models that follow it, and their saved form."""
