"""Brings jobs, leases and files back in line with the rows, whatever went wrong."""

import logging
import time
from threading import Event, Thread

from ebbing_db import folders, lifecycle, workers
from ebbing_db.database import Database
from ebbing_db.settings import ServiceSettings
from ebbing_db.store import Store
from ebbing_worker.queue import JobQueue

TICK_SECONDS = 1
REPUBLISH_SECONDS = 3
log = logging.getLogger(__name__)


class Reconciler:
    """It is also the only publisher, so that submitting a run never waits for the broker."""

    def __init__(
        self, settings: ServiceSettings, database: Database, store: Store, queue: JobQueue
    ) -> None:
        self.settings, self.database, self.store, self.queue = settings, database, store, queue
        self._due, self._stopping = Event(), Event()
        self._idle: set[str] = set()
        self._ticked_at = self._watching_since = 0.0

    def __enter__(self) -> None:
        self._thread = Thread(target=self._loop, daemon=True)
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self.wake()
        self._thread.join(timeout=2)

    def wake(self) -> None:
        self._due.set()

    def tick(self) -> None:
        lease = self.settings.lease_seconds
        with self.database.write() as session:
            # After a laptop's sleep or an outage every lease looks spent: let workers renew first.
            now = time.time()
            if now - self._ticked_at > TICK_SECONDS + lease / 2:
                self._watching_since = now
            if now - self._watching_since > 2 * self.settings.heartbeat_seconds:
                lifecycle.expire_leases(session)
                workers.forget_silent(session, lease)
            idle = [worker for worker in workers.live(session, lease) if worker.run_id is None]
            still_idle = [bool(worker.gpu) for worker in idle if worker.name in self._idle]
            due = lifecycle.to_publish(session, still_idle, REPUBLISH_SECONDS)
        self._ticked_at, self._idle = now, {worker.name for worker in idle}
        if due:
            self.queue.publish(due)
        folders.sweep(self.database, self.store)

    def _loop(self) -> None:
        complaint = None
        while not self._stopping.is_set():
            self._due.clear()
            try:
                self.tick()
                complaint = None
            except Exception as error:  # the database, broker or store is away; it may come back
                if str(error) != complaint:
                    log.warning("Will try again: %s", error)
                complaint = str(error)
            self._due.wait(TICK_SECONDS)
