import os
import socket
import subprocess
import sys

import pytest
import torch

from support.gradient import first_gradient
from support.project import ROOT


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_find_the_gradient_of_one_with_the_soc_penalty(encoder, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = ["launch", "--multi_gpu", "--num_processes", "2", "--main_process_port", str(port), "--module"]
    environment = os.environ | {
        "PYTHONPATH": str(ROOT / "tests"),
        "GLOO_SOCKET_IFNAME": "lo",
        "CUDA_VISIBLE_DEVICES": "",
    }
    command = [
        sys.executable,
        "-m",
        "accelerate.commands.accelerate_cli",
        *launch,
        "support.gradient",
        encoder,
        tmp_path,
    ]
    subprocess.run(command, env=environment, check=True, timeout=300)

    without_penalty = first_gradient(encoder, 0, None, monkeypatch.setattr)
    for occurrences in (None, 3):
        alone = first_gradient(encoder, 1, occurrences, monkeypatch.setattr)
        assert not torch.allclose(alone, without_penalty, atol=1e-3)
        for process in (0, 1):
            shared = torch.load(tmp_path / f"{process}-of-2.pt")[occurrences]
            torch.testing.assert_close(shared, alone.cpu(), rtol=1e-4, atol=1e-6)
