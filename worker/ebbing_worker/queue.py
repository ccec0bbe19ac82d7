"""The broker, as the API and the workers both see it."""

from collections.abc import Iterable

from celery import Celery
from kombu import Exchange, Queue
from kombu.transport import sqlalchemy as embedded

from ebbing_db.settings import ServiceSettings

JOB = "ebbing.run"
ANY_DEVICE, GPU_ONLY = "ebbing-runs", "ebbing-cuda"

embedded.Transport.polling_interval = 0.1  # not among the transport's options


class JobQueue:
    def __init__(self, settings: ServiceSettings) -> None:
        self.is_embedded = settings.broker.startswith("sqla+")
        timeouts = {"socket_timeout": 5, "socket_connect_timeout": 2}  # or a frozen Redis hangs us
        self.app = Celery("ebbing", broker=settings.broker, set_as_current=False)
        # Remote control stays on: without it, a Redis outage as a job ends leaves a worker deaf.
        self.app.conf.update(
            task_queues=[Queue(name, Exchange(name), name) for name in (ANY_DEVICE, GPU_ONLY)],
            task_default_queue=ANY_DEVICE,
            task_acks_late=True,  # so that a busy worker does not hoard the next job
            task_ignore_result=True,
            task_publish_retry=False,  # the reconciler publishes again
            worker_prefetch_multiplier=1,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            broker_transport_options={} if self.is_embedded else timeouts,
        )

    def publish(self, runs: Iterable[tuple[int, bool]]) -> None:
        """Send a job for each (run id, needs a GPU)."""
        with self.app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            for run_id, needs_gpu in runs:
                queue = GPU_ONLY if needs_gpu else ANY_DEVICE
                self.app.send_task(JOB, [run_id], queue=queue, connection=connection)

    def reset(self) -> None:
        """Empty the embedded broker, which never deletes consumed jobs itself.

        This also creates its queues, which workers starting together would race to do.
        """
        with self.app.connection_for_write() as connection:
            for queue in self.app.conf.task_queues:
                queue(connection).declare()
                queue(connection).purge()
