"""The Ray Data side of `map_batches`."""

import logging
import os
import pickle
import secrets
import site
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

from ohae.bulk import batched
from ohae.errors import OhaeError

# Ray reads these when it is imported. The second keeps a local instance on loopback.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
if os.environ.get("OHAE_RAY") == "local":
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

import ray

T = TypeVar("T")
R = TypeVar("R")

# Input may be a pipe, so the driver reads it a round at a time. A round is long enough to keep the workers busy.
_BATCHES_PER_CPU = 32
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
# There is a worker for each CPU, and Ray shows them every GPU, so each would load its own model onto the first.
_NO_GPU = {"env_vars": {"CUDA_VISIBLE_DEVICES": "-1"}}


def map_on_ray(work: Callable[[T], R], batches: Iterable[T], address: str) -> Iterator[R]:
    """Ray runs a batch again if its worker dies. `work` may cache what it opens, since workers are reused."""
    folder = Path.cwd()

    def run(row: dict[str, Any]) -> dict[str, Any]:
        os.chdir(folder)  # So that `work` finds files as the driver would.
        try:
            return {"place": row["place"], "value": pickle.dumps(work(pickle.loads(row["value"])))}
        except OhaeError as error:
            return {"place": row["place"], "value": pickle.dumps(error)}

    with nullcontext() if ray.is_initialized() else connected(address):
        for part in batched(batches, _BATCHES_PER_CPU * int(ray.cluster_resources().get("CPU", 1))):
            rows = [{"place": place, "value": pickle.dumps(batch)} for place, batch in enumerate(part)]
            done = ray.data.from_items(rows, override_num_blocks=len(rows)).map(run, runtime_env=_NO_GPU).take_all()
            for row in sorted(done, key=lambda row: row["place"]):
                if isinstance(result := pickle.loads(row["value"]), OhaeError):
                    raise result
                yield result


@contextmanager
def connected(address: str) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            _start_locally(Path(scratch)) if address == "local" else ray.init(address, **_QUIET)
        except (ConnectionError, ValueError) as error:
            raise OhaeError(f"OHAE_RAY: cannot reach Ray at {address}: {error}") from error
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        try:
            yield
        finally:
            ray.shutdown()


def _start_locally(home: Path) -> None:
    """Even with usage statistics off, Ray asks cloud metadata servers where it runs, unless its home has this file."""
    (home / "ray_bootstrap_config.yaml").write_text("{}", encoding="utf-8")
    key = "USERPROFILE" if os.name == "nt" else "HOME"
    real_home = {key: str(Path.home())}
    os.environ.update({key: str(home), "PYTHONUSERBASE": site.getuserbase()})
    # Ray would keep its token in that home, where the workers do not look.
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    try:
        ray.init("local", include_dashboard=False, runtime_env={"env_vars": real_home}, **_QUIET)
    finally:
        os.environ.update(real_home)
