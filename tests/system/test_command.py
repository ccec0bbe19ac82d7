"""`ebbing up`, and the command against it."""

import json
import shutil
import signal
import socket

import psutil
import pytest

from support.servers import free_port, until
from support.stacks import Stack, is_alive


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("up") / "home") as stack:
        stack.up()
        yield stack


def as_json(stack, line):
    return json.loads(stack.command(*line.split(), "--json").stdout)


def test_everything_listens_on_loopback_only(stack):
    listening = {
        tuple(connection.laddr)
        for process in stack.family()
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {("127.0.0.1", stack.port), ("127.0.0.1", stack.ui_port)}


def test_a_run_from_launch_to_export(stack, tmp_path):
    launch = "run --benchmark umls-demo --method finetune --method ber --seeds 0,1 --set epochs=2"
    runs = as_json(stack, f"{launch} --set ber.budget=0.05,0.1")["runs"]
    assert [(run["method"], run["state"]) for run in runs[:2]] == [
        ("finetune", "finished"),
        ("ber", "finished"),
    ]
    assert len(runs) == 6
    ber = runs[1]["id"]
    assert len(as_json(stack, f"replay {ber}")["items"]) == runs[1]["summary"]["stored_facts"]
    assert len(as_json(stack, f"forgotten {ber} --limit 3")["items"]) == 3
    assert as_json(stack, f"predict {ber} --head plant --relation isa")["items"][0].keys() >= {
        "entity",
        "score",
        "known",
    }
    stack.command("export", ber, "--to", tmp_path / "out")
    assert (tmp_path / "out" / "embeddings.npz").exists()
    for line, expected in {
        f"compare --experiment {runs[0]['experiment_id']}": "ber budget=0.05",
        f"compare {ber} --latex": r"\begin{tabular}",
        f"runs show {ber}": "--set ber.budget=0.05",
        "runs list": "finished",
        "benchmarks show umls-demo": "new entities",
        "methods ber": "context_weight",
        "settings --preset best": "complex",
        "reproduce": "ber-table3",
    }.items():
        assert expected in stack.command(*line.split()).stdout


def test_own_data_from_a_file_to_one_more_task(stack, tmp_path):
    (tmp_path / "a.csv").write_text(
        "".join(f"[red]e{n % 7},r{n % 3},e{n % 11},{2000 + n // 10}\n" for n in range(60))
    )
    (tmp_path / "b.csv").write_text("".join(f"new{n},r0,e1\n" for n in range(9)))
    assert (
        "Rows read: 60"
        in stack.command("datasets", "add", tmp_path / "a.csv", "--name", "own").stdout
    )
    first = json.loads(stack.command("datasets", "export", "own").stdout.splitlines()[0])
    assert first == {"head": "[red]e0", "relation": "r0", "tail": "e0", "time": 2000}
    tasks = as_json(stack, "benchmarks create own --dataset own --partition time --tasks 3")[
        "tasks"
    ]
    assert [task["facts"] for task in tasks] == [20, 20, 20]
    (run,) = as_json(stack, "run --benchmark own --method ber --set epochs=2")["runs"]
    assert "[red]e" in stack.command("replay", run["id"]).stdout
    assert (
        len(
            as_json(stack, f"runs continue {run['id']} {tmp_path / 'b.csv'} --dataset more")[
                "tasks"
            ]
        )
        == 4
    )


def test_failures_exit_non_zero_with_a_message_and_no_traceback(stack):
    (run,) = as_json(stack, "run --benchmark umls-demo --method joint --set device=cuda --detach")[
        "runs"
    ]
    stack.command("runs", "cancel", run["id"])
    for line, message in {
        f"runs wait {run['id']}": "cancelled",
        "runs show 999": "There is no run 999",
        "run --benchmark umls-demo --method ewc --set ewc.strenght=1": "mean 'ewc.strength'",
        "run --benchmark umls-demo --method ewc --seeds a": "whole numbers",
        f"up --port {free_port()} --ui-port {stack.ui_port}": "another port with --ui-port",
        f"up --port {free_port()} --ui-port {free_port()}": "already running in",
        f"api --host 0.0.0.0 --port {free_port()}": "set EBBING_TOKEN first",
        f"ui --host 0.0.0.0 --port {free_port()}": "set EBBING_TOKEN first",
    }.items():
        done = stack.command(*line.split(), check=False)
        assert done.returncode
        assert message in done.stderr
        assert "Traceback" not in done.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_leaves_nothing_running_and_a_copy_of_the_home_goes_on(tmp_path, how):
    with Stack(tmp_path / "home") as stack:
        up = stack.up()
        (run,) = stack.client.experiments.launch(
            "umls-demo", "replay", set={"epochs": 300, "validate_every": 0}
        )["runs"]
        first = until(lambda: stack.client.runs.get(run["id"])["tasks"])[0]
        family = stack.family()
        up.send_signal(how)
        assert up.wait(60) == (0 if how == signal.SIGINT else -how)
        until(lambda: not any(map(is_alive, family)))
        socket.create_server(("127.0.0.1", stack.port)).close()
    with Stack(shutil.copytree(tmp_path / "home", tmp_path / "restored")) as stack:
        stack.up()
        ended = stack.client.runs.wait(run["id"], timeout=120)
        assert (ended["state"], ended["tasks"][0]) == ("finished", first)
