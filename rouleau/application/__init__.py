"""The application layer: units of work, authorisation, commands and queries."""
