"""One local Ray instance, on loopback, against the local path."""

import itertools
import json
import os
import pathlib
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from ohae.bulk import batched, map_batches
from ohae.cli.predict import _Job
from ohae.corpora.records import Record
from ohae.corpora.splits.sentences import sentences_of
from ohae.errors import OhaeError
from ohae.outputs import MEANINGS
from ohae.text.keywords import KeywordMatcher
from ohae.training.mining import MiningSettings, hard_negatives
from support.checkpoints import SAMPLE
from support.hashed import random_hashed
from support.tiny import INSULT, tiny_ngram

LINES = (SAMPLE / "news.txt").read_text(encoding="utf-8").splitlines()
RECORDS = [Record("news", str(n), f"{a} {b}") for n, (a, b) in enumerate(itertools.pairwise(LINES))]
RECORDS += [Record("news", "x", f"노인 {INSULT}"), Record("news", "y", "깨진 \ud800 글자")]


def all_jobs(model):
    settings = MiningSettings(flagged_from=0.5, harmless_below=0.5)
    mine = partial(hard_negatives, model, KeywordMatcher([INSULT], {}), settings)
    score = _Job((str(model), (), None, False, None, None), None, "text", {"id": "id"})
    return {
        "sentences": list(sentences_of(RECORDS)),
        "mined": list(map_batches(mine, batched(RECORDS, 20))),
        "scores": list(map_batches(score, batched(({"id": r.document, "text": r.text} for r in RECORDS), 2))),
    }


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_ngram(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def expected(model):
    return all_jobs(model)


@pytest.fixture(scope="module")
def on_ray(expected):
    """Keeps an instance open, which the calls in the tests then join."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OHAE_RAY", "local")
        # By default, Ray takes a quarter of a minute to notice that a node is gone.
        patch.setenv("RAY_health_check_period_ms", "300")
        from ohae.bulk.on_ray import connected

        with connected("local"):
            yield


def test_splitting_mining_and_scoring_give_the_same_rows(on_ray, model, expected):
    assert len(expected["sentences"]) > len(RECORDS)
    assert any(expected["mined"])
    assert all_jobs(model) == expected


def test_a_killed_worker_loses_and_repeats_nothing(on_ray, model, expected, tmp_path):
    score, victim = _Job((str(model), (), None, False, None, None), None, "text", {"id": "id"}), tmp_path / "victim"

    def dying_once(rows):
        if rows[0]["id"] == "6" and not victim.exists():
            victim.write_text(str(os.getpid()))
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return score(rows)

    rows = ({"id": record.document, "text": record.text} for record in RECORDS[:20])
    assert list(map_batches(dying_once, batched(rows, 2))) == expected["scores"][:10]
    assert int(victim.read_text()) != os.getpid()


def test_a_users_mistake_in_a_worker_stays_one_line(on_ray, tmp_path):
    with pytest.raises(OhaeError, match=r"^\S+ is not a model[^\n]*$"):
        list(map_batches(_Job((str(tmp_path), (), None, False, None, None), None, "text", {}), [[{"text": "글"}]]))


def test_workers_see_no_gpu(on_ray):
    # Ray before 2.61 empties the variable itself.
    assert set(map_batches(lambda name: os.environ.get(name), ["CUDA_VISIBLE_DEVICES"] * 2)) <= {"-1", ""}


def test_the_instance_listens_on_loopback_only_and_reports_nothing(on_ray):
    processes = psutil.Process().children(recursive=True)
    listening = {c.laddr.ip for p in processes for c in p.net_connections() if c.status == psutil.CONN_LISTEN}
    assert listening
    assert listening <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    assert {process.environ().get("RAY_USAGE_STATS_ENABLED", "0") for process in processes} == {"0"}
    [reporter] = [process for process in processes if "--modules-to-load=UsageStatsHead" in process.cmdline()]
    assert pathlib.Path(f"{reporter.environ()['HOME']}/ray_bootstrap_config.yaml").is_file()


@pytest.fixture
def second_node(on_ray):
    """It joins the local instance as in `ray.cluster_utils`, whose own head node would ask cloud metadata servers."""
    import ray
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    ports = {"node_manager_port": 0, "min_worker_port": 0, "max_worker_port": 0, "dashboard_agent_listen_port": None}
    resources = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 100 * 2**20}
    head = ray.get_runtime_context().gcs_address
    node = Node(RayParams(gcs_address=head, include_log_monitor=False, **ports, **resources), spawn_reaper=False)
    yield node
    node.kill_all_processes(check_alive=False, wait=True)


@pytest.mark.skipif(sys.platform != "linux", reason="Ray supports several nodes only on Linux")
def test_a_killed_node_loses_and_repeats_nothing(second_node, tmp_path):
    import ray

    random_hashed(list(MEANINGS)).save(tmp_path / "model")
    score = _Job((str(tmp_path / "model"), (), None, False, None, None), None, "text", {"id": "id"})
    doomed = second_node.node_id
    finished, midway, killed = (tmp_path / name for name in ("finished", "midway", "killed"))

    def wait_for(path):
        deadline = time.monotonic() + 120
        while not path.exists():
            assert time.monotonic() < deadline, f"nothing touched {path.name}"
            time.sleep(0.05)

    def work(rows):
        """The second node finishes one batch and dies in the next. Until then the first node holds back."""
        if ray.get_runtime_context().get_node_id() != doomed:
            wait_for(killed)
        elif finished.exists():
            midway.touch()
            wait_for(killed)
            os._exit(1)
        finished.touch()
        return score(rows)

    def kill_midway():
        wait_for(midway)
        second_node.kill_all_processes(check_alive=False, wait=True)
        killed.touch()

    count = 8 * int(ray.cluster_resources()["CPU"])
    rows = [{"id": str(number), "text": LINES[number % len(LINES)]} for number in range(count)]
    with ThreadPoolExecutor(1) as thread:
        killing = thread.submit(kill_midway)
        printed = "".join(map_batches(work, batched(rows, 2)))
        killing.result()

    assert printed == "".join(map(score, batched(rows, 2)))
    found = [json.loads(line) for line in printed.splitlines()]
    assert [row["id"] for row in found] == [row["id"] for row in rows]
    assert all(row["scores"].keys() == MEANINGS.keys() for row in found)
