"""python -m ebbing.tether MODULE [ARGUMENT...]

Runs a module until its standard input closes, so that it cannot outlive `ebbing up`, even if that
is killed outright.
"""

import os
import runpy
import signal
import sys
import time
from threading import Thread

GRACE_SECONDS = 15


def _stop_with_parent() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    del sys.argv[0]
    Thread(target=_stop_with_parent, daemon=True).start()
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
