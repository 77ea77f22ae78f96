"""The HTTP API: a thin skin on the service."""

from rouleau.api.app import create_app

__all__ = ["create_app"]
