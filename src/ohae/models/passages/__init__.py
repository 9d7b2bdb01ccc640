"""The kind of model that ships in the package. It needs only NumPy."""
