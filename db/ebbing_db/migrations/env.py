"""Alembic's entry point. `ebbing_db.migrate` hands it an open transaction."""

from alembic import context

from ebbing_db.tables import Base

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,  # SQLite cannot alter most things in place
)
context.run_migrations()
