"""What can be checked of the CUDA path without a GPU, and the real check where there is one."""

import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from ebbing_engine import kernels
from ebbing_engine.methods import METHODS
from ebbing_engine.training.step import Stepper
from support.graphs import checkpoints, same_vectors, small

GPU_SCRIPT = Path(__file__).parents[2] / "benchmarks" / "gpu.py"


class NoWaiting(TorchDispatchMode):
    """Fails on any operation whose result the host would have to wait for."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        waits = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
        assert not waits & set(operation.tags), operation
        return operation(*args, **kwargs or {})


@pytest.mark.parametrize("method", METHODS)
def test_steps_never_wait_for_the_device_and_no_tensor_lands_on_the_default_one(
    growing, method, monkeypatch
):
    plan = small(method, epochs=1, device="cpu", loss="softmax" if method == "keel" else "margin")
    expected = checkpoints(growing, plan)[-1]
    step = Stepper.step

    def watched(*arguments):
        with NoWaiting():
            step(*arguments)

    monkeypatch.setattr(Stepper, "step", watched)
    monkeypatch.setattr(kernels, "_is_plain_cpu", lambda _: False)
    with torch.device("meta"):
        assert same_vectors(checkpoints(growing, plan)[-1], expected)


def test_the_gpu_command_passes_on_this_machines_device():
    device = "cuda" if torch.cuda.is_available() else "cpu"
    command = [sys.executable, GPU_SCRIPT, "--device", device, "--checks-only"]
    assert subprocess.check_output(command, text=True).count("agrees") == 2 * len(METHODS) - 1
