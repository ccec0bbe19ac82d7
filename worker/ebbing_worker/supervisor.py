"""Claims runs, keeps their leases, and sees that each attempt ends in a true state."""

import logging
import os
import socket
from collections.abc import Callable
from threading import Event, Thread
from typing import TypeVar
from uuid import uuid4

from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ebbing_db import lifecycle, workers
from ebbing_db.database import Database
from ebbing_db.lifecycle import Claim
from ebbing_db.settings import ServiceSettings
from ebbing_worker.child import Trainer, TrainerDiedError

WATCH_SECONDS = 0.25
T = TypeVar("T")
log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, settings: ServiceSettings, database: Database) -> None:
        self.settings, self.database = settings, database
        self.name = f"{socket.gethostname()}:{os.getpid()}:{uuid4().hex[:4]}"
        self.stopping = Event()
        self._held: Claim | None = None
        self._trainer = Trainer()
        self.machine = self._trainer.receive() or {}  # `gpu` and `memory_bytes`
        self._heart = Thread(target=self._beat, daemon=True)
        self._heart.start()

    def work(self, run_id: int) -> None:
        """Do one job. If the database cannot be told how it went, the lease runs out instead."""
        if self.stopping.is_set():
            self._try(lambda session: lifecycle.forget_jobs(session, run_id))
            return
        lease, has_gpu = self.settings.lease_seconds, bool(self.machine["gpu"])
        self._held = self._try(
            lambda session: lifecycle.claim(session, run_id, self.name, lease, has_gpu=has_gpu)
        )
        if self._held is None:
            return
        if not self._trainer.is_alive:
            self._replace_trainer()
        try:
            if not self._watch(self._held):
                self._replace_trainer()
        finally:
            self._held = None

    def close(self) -> None:
        self.stopping.set()
        self._trainer.stop()
        self._heart.join()
        self._try(lambda session: workers.sign_off(session, self.name))

    def _watch(self, held: Claim) -> bool:
        """See one attempt to its end. Returns whether the trainer can take another run."""
        self._trainer.send(held)
        try:
            ended = 0
            while not self.stopping.is_set() and ended < 2:
                reply = self._trainer.receive(WATCH_SECONDS)
                if reply and "reusable" in reply:
                    return bool(reply["reusable"])
                ended += self._is_lost(held)  # once more, in case it has only just finished
        except TrainerDiedError as death:
            cause = str(death)
            self._try(lambda session: lifecycle.crash(session, held.is_current, cause))
        else:
            self._trainer.stop()
            self._try(lambda session: lifecycle.hand_back(session, held))
        return False

    def _is_lost(self, held: Claim) -> bool:
        try:
            with self.database.read() as session:
                return not lifecycle.holds(session, held)
        except DBAPIError:
            return False

    def _replace_trainer(self) -> None:
        """Start the next one ahead of need: importing PyTorch takes seconds."""
        self._trainer.stop()
        if not self.stopping.is_set():
            self._trainer = Trainer()

    def _beat(self) -> None:
        def beat(session: Session) -> None:
            workers.report_alive(session, self.name, **self.machine)
            if held := self._held:
                lifecycle.renew(session, held, self.settings.lease_seconds)

        while not self.stopping.is_set():
            self._try(beat)
            self.stopping.wait(self.settings.heartbeat_seconds)

    def _try(self, change: Callable[[Session], T]) -> T | None:
        try:
            with self.database.write() as session:
                return change(session)
        except DBAPIError as error:
            log.warning("The database did not answer: %s", error.orig)
            return None
