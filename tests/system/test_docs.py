"""The manual's `bash` and `python` examples are run, in order. Those marked `sh` are not."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from support.servers import require
from support.stacks import Stack

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(bash|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text())], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path):
    require("curl")
    with Stack(tmp_path / "home") as stack:
        stack.start_api()
        stack.start_worker()
        environment = stack.environment | {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        }
        for language, code in EXAMPLE.findall(page.read_text()):
            script = tmp_path / "example"
            script.write_text(code)
            command = ["bash", "-e"] if language == "bash" else [sys.executable]
            done = subprocess.run(
                [*command, script], cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_options_page_is_current():
    generator = runpy.run_path(str(ROOT / "docs" / "options.py"))
    assert generator["PAGE"].read_text() == generator["page"]()
