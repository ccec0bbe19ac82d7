"""Logging for the service's processes."""

import logging

from ebbing_db.settings import ServiceSettings


def start_logging(settings: ServiceSettings, process: str) -> None:
    """Send warnings and errors to standard error, with secrets taken out."""

    class Redacting(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return settings.redact(super().format(record))

    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(f"%(asctime)s {process} %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
