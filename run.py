#!/usr/bin/env python3
"""Start Ebbing with nothing but Python: `python3 run.py [options of ebbing up]`.

`python3 run.py test [options of pytest]` runs the tests instead. Both make .venv if needed.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / "bin" / "python")


def install(extra: str) -> None:
    """Install into .venv, unless that was done since the requirements last changed."""
    requirements = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    digest = hashlib.sha256(b"".join([*requirements, bytes(ROOT)])).hexdigest()
    stamp = VENV / "installed"
    if stamp.exists() and stamp.read_text() in (digest + extra, digest + "[dev]"):
        return
    print("Installing Ebbing into .venv. The first time takes a few minutes.", flush=True)
    if not (VENV / "bin" / "pip").exists():
        venv.create(VENV, with_pip=True, symlinks=True)
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-q"]
    if subprocess.call([*pip, "-c", "constraints.txt", "-e", f".{extra}"], cwd=ROOT):
        sys.exit("The installation failed; pip's reason is above. Run this again to retry.")
    stamp.write_text(digest + extra)


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Ebbing needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    if os.name == "nt":
        sys.exit("Celery does not support Windows. Run Ebbing under WSL.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        os.chdir(ROOT)
        os.execv(PYTHON, [PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadfile", *arguments[1:]])
    install("")
    os.execv(PYTHON, [PYTHON, "-P", "-m", "ebbing", "up", *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
