"""What the services share."""

from collections.abc import Callable
from threading import Lock
from typing import Annotated, Any, TypeVar

from cachetools import LRUCache
from fastapi import Depends, Request

from ebbing_api.reconciler import Reconciler
from ebbing_api.schemas.data import Installation
from ebbing_db.database import Database
from ebbing_db.settings import ServiceSettings
from ebbing_db.store import Store
from ebbing_db.tables import BenchmarkRow, DatasetRow
from ebbing_engine import Benchmark, Dataset
from ebbing_worker.queue import JobQueue

CACHE_BYTES = 1 << 30
BYTES_PER_FACT = 100  # with the names, and the indexes that a graph builds as it is used
T = TypeVar("T")


class Context:
    def __init__(self, settings: ServiceSettings) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.store = Store(settings.store)
        self.queue = JobQueue(settings)
        self.reconciler = Reconciler(settings, self.database, self.store, self.queue)
        self.installations: dict[str, Installation] = {}  # under way, or failed
        self._cache: LRUCache[object, tuple[Any, int]] = LRUCache(CACHE_BYTES, lambda item: item[1])
        self._lock = Lock()

    def cached(self, key: object, size: int, make: Callable[[], T]) -> T:
        """Stored files never change, so what is made from them never goes stale."""
        with self._lock:
            item = self._cache.get(key)
        if item is None:
            item = make(), min(size, CACHE_BYTES // 2)
            with self._lock:
                self._cache[key] = item
        value: T = item[0]
        return value

    def dataset(self, row: DatasetRow) -> Dataset:
        return self.cached(
            row.folder,
            row.facts * BYTES_PER_FACT,
            lambda: Dataset.from_files(lambda name: self.store.read(row.folder, name)),
        )

    def benchmark(self, row: BenchmarkRow) -> Benchmark:
        return self.cached(
            row.folder,
            (row.facts + sum(task["background"] for task in row.tasks)) * BYTES_PER_FACT,
            lambda: Benchmark.from_files(lambda name: self.store.read(row.folder, name)),
        )


async def _of_request(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Ctx = Annotated[Context, Depends(_of_request)]
