"""The HTTP service: our own routes, Perspective's and OpenAI's, and one page."""
