"""Alembic's entry point. `migrate` hands it a connection that holds the lock."""

from alembic import context

from infrastructure.database.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
