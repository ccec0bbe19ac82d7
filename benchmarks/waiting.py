"""Everything else that users wait for, through each interface, with 500 runs stored.

    EBBING_MIRROR=... python benchmarks/waiting.py

Reads and pages are timed while a run trains. A read is timed on first use, then as a median of 5.
"""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import psutil

from generated import generated_dataset
from support.browser import App, chromium
from support.servers import until
from support.stacks import Stack

LARGE = ["lkge-entity", "wn18rr-relation"]
TABS = {
    "Overview": "validation",
    "Forgotten": "rank-history",
    "Replay facts": "attention",
    "Ask the model": "movement",
}


@contextmanager
def timed(label):
    started = time.perf_counter()
    yield
    print(f"{label}: {time.perf_counter() - started:.2f} s", flush=True)


def time_repeatedly(label, action, times=5):
    seconds = []
    for _ in range(1 + times):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    print(
        f"{label}: {1000 * seconds[0]:.0f} ms, then {1000 * median(seconds[1:]):.0f} ms", flush=True
    )


def time_import(stack, facts):
    dataset, file = generated_dataset(facts // 10, facts), stack.home.parent / "facts.csv"
    ("entity number " + dataset.facts.astype(str)).assign(time="2020-01-02").to_csv(
        file, index=False
    )
    with timed(f"command: import {facts:,} facts"):
        stack.command("datasets", "add", file, "--name", facts)
    with timed(f"client: cut {facts:,} facts into 10 tasks"):
        stack.client.benchmarks.create(str(facts), str(facts), "relation", 10)
    api = next(p for p in stack.family() if "ebbing_api" in p.cmdline())
    if psutil.LINUX:
        peak = Path(f"/proc/{api.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        print(f"the API's peak memory so far: {int(peak) / 2**20:.1f} GiB")


def time_reads(stack, benchmark, run):
    runs = stack.client.runs
    fact, relation = runs.forgotten(run - 1, limit=1)[0], runs.coverage(run - 1)[0]["relation"]
    query = {"head": fact["head"], "relation": fact["relation"]}
    for label, action in {
        "relations": partial(runs.relations, run),
        "forgotten": partial(runs.forgotten, run, limit=50),
        "rivals": partial(runs.rivals, run, fact["fact"], fact["side"], limit=10),
        "replay": partial(runs.replay, run, relation, limit=50),
        "selection": partial(runs.selection, run, 1, relation),
        "predict": partial(runs.predict, run, **query),
        "movement": partial(runs.movement, run, fact["head"]),
        "names": partial(stack.client.benchmarks.names, benchmark, search="an", limit=50),
    }.items():
        time_repeatedly(f"client, {benchmark}: {label}", action)
    with timed(f"command, {benchmark}: predict"):
        stack.command("predict", run, "--head", query["head"], "--relation", query["relation"])
    with timed(f"command, {benchmark}: export"):
        stack.command("export", run, "--to", stack.home.parent / str(run))


def time_pages(app, paths):
    def load(path):
        app.page.goto(f"{app.address}/{path}")
        app.page.wait_for_selector("h1")
        app.page.wait_for_selector("[data-test-script-state=notRunning]")

    for path in paths:
        time_repeatedly(f"page, loaded afresh: /{path}", partial(load, path), times=3)


def time_tabs(app):
    def visit(name):
        app.part("tab").get_by_text(name).click()
        app.page.wait_for_selector(f".st-key-{TABS[name]}:not([data-stale=true]) .main-svg")

    seconds = {name: [] for name in TABS}
    for name in [*TABS] * 3:
        app.settle()
        started = time.perf_counter()
        visit(name)
        seconds[name].append(time.perf_counter() - started)
    for name, own in seconds.items():
        print(f"page, by its tab, until the last figure: {name}: {1000 * median(own):.0f} ms")


def main(stack, browser):
    client = stack.client
    with timed("command: up"):
        stack.up(workers=2)
    time_repeatedly("command: --help", partial(stack.command, "--help"))
    until(lambda: len(client.workers()) == 2)
    app = App(browser, stack.ui_port, height=900)
    app.open()
    with timed("browser: from the demo button to the first live point"):
        app.part("demo").locator("button").click()
        app.sees("epoch")
    client.experiments.wait(1)
    with timed("client: 500 one-epoch runs"):
        many = client.run("umls-demo", ["finetune", "l2"], seeds=range(250), set={"epochs": 1})[
            "id"
        ]
    runs = {"umls-demo": client.run("umls-demo", "ber", seeds=[0, 1])["runs"][1]["id"]}
    for name in LARGE:
        with timed(f"command: install {name}"):
            stack.command("benchmarks", "install", name)
        runs[name] = client.run(name, "ber", seeds=[0, 1], set={"epochs": 2})["runs"][1]["id"]

    endless = client.experiments.launch(
        "lkge-entity", "finetune", set={"epochs": 99_999, "compile": "off", "validate_every": 0}
    )
    time_repeatedly("client: list 50 of 500 runs", partial(client.runs.list, limit=50))
    time_repeatedly("client: compare 500 runs", partial(client.compare, many))
    for name, run in runs.items():
        time_reads(stack, name, run)
    views = [f"{view}?run={runs['lkge-entity']}" for view in ("run", "forgotten", "replay", "ask")]
    time_pages(
        app,
        ["", "launch", "runs", f"compare?experiment={many}", "benchmark?name=lkge-entity", *views],
    )
    time_tabs(app)
    client.experiments.cancel(endless["id"])
    for facts in (10_000, 1_000_000, 5_000_000):
        time_import(stack, facts)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as started,
        Stack(Path(folder) / "home", mirror=os.environ.get("EBBING_MIRROR", "")) as own,
    ):
        main(own, started)
