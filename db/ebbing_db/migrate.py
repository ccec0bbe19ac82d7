"""Bringing a database to the present schema."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from ebbing_db.database import Database


class NewerDatabaseError(Exception):
    pass


def configuration(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "ebbing_db:migrations")
    return config


def is_current(connection: Connection) -> bool:
    """Whether there is nothing to migrate. Refuses a schema that this release does not know."""
    scripts = ScriptDirectory.from_config(configuration(connection))
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise NewerDatabaseError(
            f"This database has schema {revision}, from a newer Ebbing, and was left untouched. "
            "Upgrade Ebbing, or use another EBBING_HOME."
        )
    return revision == scripts.get_current_head()


def migrate(database: Database) -> None:
    with database.write() as session:
        if not is_current(session.connection()):
            command.upgrade(configuration(session.connection()), "head")
