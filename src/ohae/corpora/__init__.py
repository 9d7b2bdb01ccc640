"""Published corpora and users' files, read into one record format."""
