import pytest

from support import checkpoints


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return checkpoints.prepared("klue_bert", tmp_path_factory.mktemp("encoder"))
