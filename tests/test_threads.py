import os
import sys
from types import SimpleNamespace

import pytest

from ohae import OhaeError, threads


@pytest.fixture(autouse=True)
def eight_cpus(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(threads, "_CGROUP", tmp_path)
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setitem(sys.modules, "threadpoolctl", None)


@pytest.mark.parametrize(
    ("files", "cpus"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "250000 100000"}, 2),
        ({"cpu.max": "50000 100000"}, 1),
        ({"cpu.max": "6400000 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_the_default_keeps_to_a_containers_limit(tmp_path, files, cpus):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n", encoding="utf-8")
    assert threads.limit_threads() == cpus
    assert os.environ.get("OPENBLAS_NUM_THREADS") == (None if cpus == 8 else str(cpus))
    assert os.environ["OMP_WAIT_POLICY"] == "PASSIVE"


def test_the_environment_beats_the_default_and_a_number_beats_both(tmp_path, monkeypatch):
    (tmp_path / "cpu.max").write_text("200000 100000", encoding="utf-8")
    os.environ["OMP_NUM_THREADS"], told = "5", []
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(set_num_threads=told.append))
    assert (threads.limit_threads(), threads.limit_threads(3), threads.limit_threads()) == (5, 3, 3)
    assert told == [3], "a library that is already running is told too"


@pytest.mark.parametrize("count", [0, -1, 10**6, 1.5, True, "2"])
def test_a_count_that_makes_no_sense_is_refused(count):
    with pytest.raises(OhaeError, match="threads must be"):
        threads.limit_threads(count)
