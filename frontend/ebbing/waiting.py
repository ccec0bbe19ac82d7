"""Waiting for something that the service is doing."""

import time
from collections.abc import Callable

from ebbing.connection import Json
from ebbing.errors import EbbingError

Watcher = Callable[[Json], None]
OUTAGE_SECONDS = 60  # long enough for the API or its database to restart


def poll(
    fetch: Callable[[], Json],
    is_done: Callable[[Json], bool],
    watch: Watcher | None = None,
    timeout: float | None = None,
) -> Json:
    started, answered = time.monotonic(), None
    while True:
        asked = time.monotonic()
        try:
            latest = fetch()
        except EbbingError as error:
            if error.status not in (None, 503) or not answered or asked - answered > OUTAGE_SECONDS:
                raise
        else:
            answered = time.monotonic()
            if watch:
                watch(latest)
            if is_done(latest):
                return latest
        now = time.monotonic()
        if timeout is not None and now - started > timeout:
            raise TimeoutError(f"Still not done after {timeout:g} seconds.")
        time.sleep(max(min((now - started) / 20, 1), 4 * min(now - asked, 1), 0.05))
