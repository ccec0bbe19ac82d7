"""python -m ebbing_api HOST PORT"""

import gc
import sys
from contextlib import ExitStack

import torch
import uvicorn
from filelock import FileLock, Timeout
from sqlalchemy.exc import ArgumentError, DBAPIError

from ebbing_api.app import create_app
from ebbing_api.context import Context
from ebbing_api.guard import LOOPBACK
from ebbing_db.logs import start_logging
from ebbing_db.migrate import NewerDatabaseError
from ebbing_db.settings import read_settings


def main(host: str, port: str) -> None:
    settings = read_settings()
    start_logging(settings, "api")
    if host not in LOOPBACK and not settings.token:
        sys.exit(f"Listening on {host} lets other machines in, so set EBBING_TOKEN first.")
    with ExitStack() as stack:
        try:
            settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
            stack.enter_context(FileLock(settings.home / "api.lock", blocking=False))
            app = create_app(Context(settings))
        except Timeout:
            sys.exit(f"Ebbing is already running in {settings.home}. Stop it, or pass --home.")
        except (NewerDatabaseError, ArgumentError, DBAPIError, OSError) as error:
            sys.exit(settings.redact(f"Ebbing cannot start: {getattr(error, 'orig', error)}"))
        torch.set_num_threads(1)  # requests are small, and the other cores are training
        gc.freeze()  # or a large import spends most of its time rescanning PyTorch's objects
        uvicorn.run(app, host=host, port=int(port), log_config=None, timeout_graceful_shutdown=3)


if __name__ == "__main__":
    main(*sys.argv[1:])
