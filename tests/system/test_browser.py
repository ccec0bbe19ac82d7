"""Each journey through the web app, in Chromium, against real processes."""

import io
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from support.browser import App, chromium
from support.stacks import Stack

AWKWARD = ["=2*3", "<b>bold</b>", "![x](pixel.png)", "*Star*", "$1 or $2", ":red[x]"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def stack(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    with Stack(folder / "home", mirror=folder) as stack:
        stack.up()
        yield stack


@pytest.fixture(scope="module")
def ber(stack):
    runs = stack.client.run("umls-demo", ["ber", "replay"], set={"epochs": 10})["runs"]
    return runs[0]["id"]


@pytest.fixture
def app(browser, stack):
    app = App(browser, stack.ui_port)
    yield app
    app.settle()
    app.page.close()
    assert app.strays == []


def at(app, pattern):
    expect(app.page).to_have_url(re.compile(pattern))


def test_the_demo_compares_methods_and_leads_to_a_run(app):
    app.open()
    app.press("demo")
    app.sees("runs have ended")
    expect(app.part("progress")).to_have_count(0, timeout=180_000)
    app.sees("forgets least")
    app.sees("from joint, which retrains on every fact")
    assert rb"\toprule" in app.download(app.part("tex").locator("button").locator("visible=true"))
    app.part("metric").get_by_text("Hits@10").click()
    at(app, "metric=hits10")
    expect(app.part("so-far")).to_contain_text("Hits@10 on all tasks so far")
    app.click_point("so-far", 3)
    app.sees("joint on umls-demo")


def test_a_sweep_is_counted_checked_launched_and_drawn(app):
    app.open("launch")
    for method in ("ber", "joint", "l2"):
        app.part("methods").get_by_text(method, exact=True).click()
        app.settle()
    app.type("seeds", "0")
    app.page.get_by_text("Pulls every old vector").click()
    app.type("set-l2-strength", "-1")
    app.sees("must be a number, at least 0")
    app.type("set-l2-strength", "0.1, 1, 10")
    app.sees("Launch 4 runs")
    app.press("launch")
    app.sees("The effect of l2.strength")


def test_a_run_is_followed_cancelled_cloned_and_deleted(app, stack):
    endless = {"epochs": 99_999, "validate_every": 0, "compile": "off"}
    (run,) = stack.client.experiments.launch("umls-demo", "finetune", set=endless)["runs"]
    app.page.goto(f"{app.address}/run?run={run['id']}")
    app.sees(re.compile(r"Task 1 of 4, epoch \d+; about"))
    app.sees("Loss terms")
    app.part("cancel").locator("button").click()
    app.sees("This run was cancelled")
    app.sees("epochs=99999")
    app.press("clone")
    expect(app.part("set-epochs").locator("input")).to_have_value("99999")
    app.open(f"run?run={run['id']}")
    app.press("delete-menu")
    app.press("delete")
    at(app, "/runs")
    app.open(f"run?run={run['id']}")
    app.sees(f"There is no run {run['id']}")


def test_from_the_heat_map_to_a_lost_fact_and_its_link(app, stack, ber):
    app.open(f"run?run={ber}")
    app.click_point("matrix", 1)
    at(app, r"forgotten\?run=\d+&task=1")
    app.sees("The right answer is")
    relation = stack.client.runs.relations(ber, task=1)[0]["relation"]
    app.click_point("relation-losses")
    at(app, f"relation={relation}")
    fact = stack.client.runs.forgotten(ber, relation, task=1)[1]
    app.click_row("lost-facts", 1)
    at(app, f"fact={fact['fact']}")
    app.open(app.page.url.removeprefix(f"{app.address}/"))
    expect(app.part("story")).to_contain_text(f"The right answer is {fact[fact['side']]}")
    app.type("entity", "nothing like it")
    app.sees("No test fact matches")


def test_what_the_selector_kept_relation_by_relation(app, stack, ber):
    row = stack.client.runs.coverage(ber)[1]
    app.open(f"run?run={ber}")
    app.tab("Replay facts")
    app.choose("relation", row["relation"])
    app.sees(f"kept {row['kept']} of {row['candidates']}")
    best = stack.client.runs.replay(ber, row["relation"])[0]
    expect(app.part("kept-facts").locator("td").first).to_have_text(best["head"])
    app.choose("versus", f"Run {ber + 1}")
    app.sees("chance would give")
    app.sees("Did it help?")
    app.click_row("kept-facts", 0)
    app.sees(f"{best['head']} · {row['relation']} · ?")


def test_asking_the_model(app, stack, ber):
    app.open(f"ask?run={ber}")
    app.type("find_entity", "MAMM")
    app.type("find_relation", "isa")
    app.sees("mammal · isa · ?")
    for answer in stack.client.runs.predict(ber, head="mammal", relation="isa"):
        expect(app.part("answers")).to_contain_text("✓ " * answer["known"] + answer["entity"])
    app.sees("How mammal and its neighbours moved")
    app.type("find_entity", "mamal")
    app.sees("Did you mean 'mammal'")


def test_taking_vectors_and_figures_away(app, ber):
    app.open(f"export?run={ber}")
    content = app.download(app.part("embeddings-npz").locator("button").locator("visible=true"))
    assert np.load(io.BytesIO(content))["entities"].shape == (135, 100)
    app.tab("Overview")
    app.part("curves").hover()
    assert app.download(app.part("curves").locator(".modebar-btn").first).startswith(b"<svg")


def test_own_file_with_awkward_names_through_to_one_more_task(app, stack):
    def upload(name, lines):
        file = {"name": name, "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
        app.part("files").locator("input").set_input_files(file)

    app.open("import_data")
    upload(
        "odd.csv",
        (f"{h},<i>r</i>,{t},0{n}/0{n + 1}/2020" for h in AWKWARD for t in AWKWARD for n in (1, 5)),
    )
    app.sees("Day and month cannot be told apart")
    app.choose("import-day_first", "3 April")
    app.sees("72 facts from 72 rows")
    app.press("import")
    app.sees("from 2020-02-01 to 2020-06-05")
    app.type("tasks", "2")
    app.press("make")
    app.sees("of its test facts repeat a training triple")

    (run,) = stack.client.run("odd-time", "ber", set={"ber.budget": 1, "epochs": 2})["runs"]
    app.open(f"ask?run={run['id']}")
    for name in AWKWARD:
        expect(app.part("answers")).to_contain_text(
            re.compile("\u2060?".join(map(re.escape, name)))
        )
        expect(app.part("movement")).to_contain_text(name)
    app.tab("Forgotten")
    expect(app.part("relation-losses")).to_contain_text("<i>r</i>")
    app.tab("Replay facts")
    for name in AWKWARD:
        expect(app.part("kept-graph")).to_contain_text(name)
    assert not app.page.locator("[data-testid=stMain] :is(img, .katex)").count()

    app.tab("Continue")
    app.page.get_by_text("Import them from a file").click()
    upload("more.csv", (f"new{n},likes,*Star*" for n in range(9)))
    app.sees("9 facts from 9 rows")
    app.press("import")
    app.press("continue")
    app.sees("Learning the new task changed the old tasks")


def test_an_install_shows_its_terms_and_why_it_failed(app):
    app.open("benchmarks")
    app.sees("for research and education only")
    app.press("install-icews-class-il")
    app.sees("Check that EBBING_MIRROR holds this file")


def test_a_token_is_asked_for_and_a_missing_worker_is_named(browser, tmp_path):
    with Stack(tmp_path / "home", token="sesame") as stack:
        stack.up(workers=0)
        app = App(browser, stack.ui_port)
        app.open()
        for token, outcome in (("wrong", "That is not the token"), ("sesame", "Run the demo")):
            assert not app.part("demo").count()
            app.page.locator("input[type=password]").fill(token)
            app.page.get_by_role("button", name="Enter").click()
            app.sees(outcome)
        app.press("demo")
        app.sees("No worker is running")
        app.page.close()
