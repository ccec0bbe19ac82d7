"""Turns the engine's events into rows and files, behind the fence."""

from dataclasses import asdict
from time import monotonic

from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.orm import Session
from tenacity import retry, retry_if_exception, wait_fixed

from ebbing_db import folders, lifecycle, results
from ebbing_db.database import Database
from ebbing_db.lifecycle import Claim, ClaimLostError
from ebbing_db.store import Store
from ebbing_db.tables import Epoch, Json, RelationMetric, ReplayFact, Run, RunTask, TaskMetric
from ebbing_engine import Benchmark, Recipe
from ebbing_engine.evaluation.summary import summarise
from ebbing_engine.events import CheckpointReady, EpochEnded, Event, FactsKept, TaskEvaluated
from ebbing_engine.files import CHECKPOINT, RANKS, SELECTION, table_bytes, tensor_bytes
from ebbing_worker.progress import Progress

FLUSH_SECONDS = 0.5


def _is_outage(error: BaseException) -> bool:
    return isinstance(error, OperationalError) or (
        isinstance(error, DBAPIError) and error.connection_invalidated
    )


# Nothing useful can be done without the database, so wait for it. A commit that seemed to fail
# may have gone through, so each write that is tried again must be safe to repeat.
patiently = retry(retry=retry_if_exception(_is_outage), wait=wait_fixed(1))


class Recorder:
    def __init__(self, database: Database, store: Store, held: Claim) -> None:
        self.database, self.store, self.held = database, store, held
        self._epochs: list[EpochEnded] = []
        self._flushed_at = float("-inf")
        self._kept: FactsKept | None = None

    @patiently
    def read_run(self) -> Run:
        with self.database.read() as session:
            run = session.get(Run, self.held.run_id)
        if run is None:
            raise ClaimLostError
        return run

    @patiently
    def begin(self, benchmark: Benchmark, recipe: Recipe, runtime: Json, versions: Json) -> None:
        self._benchmark, self._progress = benchmark, Progress(benchmark, recipe)
        with self.database.write() as session:
            on_gpu = runtime["device"] == "cuda"  # from now on it resumes only on a GPU
            lifecycle.fence(
                session, self.held, runtime=runtime, versions=versions, needs_gpu=on_gpu
            )

    def record(self, event: Event) -> None:
        match event:
            case EpochEnded():
                self._epochs.append(event)
                self._progress.advance(event)
                if monotonic() - self._flushed_at > FLUSH_SECONDS:
                    self._flush()
            case FactsKept():
                self._kept = event
            case TaskEvaluated():
                self._evaluated = event
            case CheckpointReady():
                self._commit_task(event)
                self._epochs, self._kept = [], None

    @patiently
    def finish(self) -> None:
        with self.database.read() as session:
            cells = results.frame(session, TaskMetric, [self.held.run_id])
            costs = results.frame(session, RunTask, [self.held.run_id])
        if cells.empty:
            raise ClaimLostError
        with self.database.write() as session:
            lifecycle.finish(session, self.held, asdict(summarise(cells, costs)))

    @patiently
    def fail(self, reason: str) -> None:
        with self.database.write() as session:
            lifecycle.fail(session, self.held, reason)

    @patiently
    def _flush(self) -> None:
        with self.database.write() as session:
            lifecycle.fence(session, self.held, progress=self._progress.report())
            self._add_epochs(session)
        self._epochs, self._flushed_at = [], monotonic()

    @patiently
    def _commit_task(self, ready: CheckpointReady) -> None:
        """The files first; then all of the task's rows at once."""
        run_id, task, evaluated = self.held.run_id, ready.checkpoint.task, self._evaluated
        with self.database.read() as session:
            if session.get(RunTask, (run_id, task)) and lifecycle.holds(session, self.held):
                return
        files = {
            CHECKPOINT: tensor_bytes(ready.checkpoint.tensors),
            RANKS: table_bytes(evaluated.ranks),
        }
        if self._kept:
            files[SELECTION] = table_bytes(self._kept.candidates)
        with (
            folders.staged(self.database, self.store, "runs", files, self.held) as folder,
            self.database.write() as session,
        ):
            lifecycle.fence(session, self.held, crashes=0, error=None)
            folders.keep(session, folder)
            session.add(RunTask(run_id=run_id, task=task, folder=folder, **asdict(ready.cost)))
            self._add_epochs(session)
            results.add(session, TaskMetric, run_id, evaluated.metrics.to_dict("records"))
            results.add(session, RelationMetric, run_id, evaluated.relations.to_dict("records"))
            if self._kept:
                self._add_replay_facts(session, self._kept)

    def _add_epochs(self, session: Session) -> None:
        epochs = self._epochs
        if epochs and not session.get(Epoch, (self.held.run_id, epochs[0].task, epochs[0].epoch)):
            results.add(session, Epoch, self.held.run_id, [asdict(epoch) for epoch in epochs])

    def _add_replay_facts(self, session: Session, event: FactsKept) -> None:
        kept = event.candidates.loc[event.candidates["kept"], ["fact", "score", "count"]]
        relation = self._benchmark.facts["relation"].to_numpy()[kept["fact"]]
        rows = kept.assign(task=event.task, place=range(len(kept)), relation=relation)
        results.add(session, ReplayFact, self.held.run_id, rows.to_dict("records"))
        results.squeeze_replay_facts(session, self.held.run_id, event.task, event.held)
