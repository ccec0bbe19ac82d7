"""The wheel alone, outside the checkout, runs the demo in a browser."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from support.browser import App, chromium
from support.stacks import Stack

ROOT = Path(__file__).parents[2]
PACKAGES = {"ebbing", "ebbing_ui", "ebbing_api", "ebbing_worker", "ebbing_db", "ebbing_engine"}


def test_the_wheel_runs_the_demo(tmp_path, monkeypatch):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == PACKAGES

    python = tmp_path / "venv" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    zipfile.ZipFile(wheel).extractall(site)
    # This borrows the dependencies but not the checkout: that folder's .pth files are not read.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    monkeypatch.setattr("support.stacks.EBBING", [python, "-m", "ebbing"])
    monkeypatch.delitem(os.environ, "PYTHONPATH", raising=False)

    with chromium() as browser, Stack(tmp_path / "home") as stack:
        stack.up()
        app = App(browser, stack.ui_port)
        app.open()
        button = app.part("demo").locator("button")
        assert button.evaluate("b => getComputedStyle(b).backgroundColor") == "rgb(0, 114, 178)"
        app.press("demo")
        app.sees("runs have ended")
        assert {run["state"] for run in stack.client.experiments.wait(1, timeout=180)["runs"]} == {
            "finished"
        }
        app.sees("forgets least")
