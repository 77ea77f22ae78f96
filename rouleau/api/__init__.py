"""The HTTP API: an adapter over the application layer."""
