"""Teaching a model a site's verdicts."""
