"""A file for each method. A variant uses one by naming it."""
