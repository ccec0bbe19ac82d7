"""python -m ebbing_worker"""

import logging
import time
import warnings
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from sqlalchemy.exc import DBAPIError

from ebbing_db.database import Database
from ebbing_db.logs import start_logging
from ebbing_db.migrate import NewerDatabaseError, is_current
from ebbing_db.settings import read_settings
from ebbing_worker.queue import ANY_DEVICE, GPU_ONLY, JOB, JobQueue
from ebbing_worker.supervisor import Supervisor


def wait_for_schema(database: Database) -> None:
    """Only the API migrates."""
    while True:
        try:
            with database.read() as session:
                if is_current(session.connection()):
                    return
            logging.warning("Waiting for `ebbing api` to prepare the database.")
        except DBAPIError as error:
            logging.warning("Waiting for the database: %s", error.orig)
        except NewerDatabaseError as error:
            raise SystemExit(str(error)) from None
        time.sleep(2)


def main() -> None:
    settings = read_settings()
    start_logging(settings, "worker")
    # Celery's warning about root concerns pickled jobs, and ours are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    database = Database(settings)
    wait_for_schema(database)
    supervisor = Supervisor(settings, database)
    app = JobQueue(settings).app

    def job(run_id: int) -> None:
        supervisor.work(run_id)

    def stop(**_: Any) -> None:
        supervisor.stopping.set()

    app.task(name=JOB)(job)
    signals.worker_shutting_down.connect(stop)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # keep ours, which hides secrets
    queues = [GPU_ONLY, ANY_DEVICE] if supervisor.machine["gpu"] else [ANY_DEVICE]
    try:
        app.Worker(
            hostname=supervisor.name,
            pool="solo",
            concurrency=1,
            queues=queues,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
    finally:
        supervisor.close()


if __name__ == "__main__":
    main()
