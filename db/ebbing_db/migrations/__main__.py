"""After changing the tables: python -m ebbing_db.migrations 0002 "What changed" """

import sys

from alembic import command
from sqlalchemy import create_engine

from ebbing_db.migrate import configuration

if __name__ == "__main__":
    number, message = sys.argv[1:]
    with create_engine("sqlite://").begin() as connection:
        command.upgrade(configuration(connection), "head")
        command.revision(configuration(connection), message, autogenerate=True, rev_id=number)
