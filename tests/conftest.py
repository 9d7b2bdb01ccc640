import os

import pytest

# Tests download nothing and report nothing. Tiny models gain nothing from threads.
os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", DVC_NO_ANALYTICS="1", OMP_NUM_THREADS="1")
if not os.environ.get("OHAE_TEST_REAL"):
    os.environ["HF_HUB_OFFLINE"] = "1"


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    if not os.environ.get("OHAE_TEST_REAL"):
        os.environ["OHAE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def pytest_collection_modifyitems(items):
    """The slowest file starts first, so that the workers finish together. Each file keeps its own order."""
    items.sort(key=lambda item: item.path.name != "test_dvc.py")
