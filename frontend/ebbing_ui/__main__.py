"""python -m ebbing_ui HOST PORT"""

import os
import sys
from pathlib import Path

from streamlit.web import cli

from ebbing.connection import LOOPBACK, ClientSettings


def main(host: str, port: str) -> None:
    if host not in LOOPBACK and not ClientSettings().token:
        sys.exit(f"Listening on {host} lets other machines in, so set EBBING_TOKEN first.")
    hosts = [*LOOPBACK, *os.environ.get("EBBING_ALLOWED_HOSTS", "").replace(",", " ").split()]
    options = [f"--server.address={host}", f"--server.port={port}"]
    options += [f"--server.allowedHosts={name}" for name in hosts]
    cli.main(["run", str(Path(__file__).with_name("app.py")), *options], "ebbing ui")


if __name__ == "__main__":
    main(*sys.argv[1:])
