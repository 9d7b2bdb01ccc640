import pytest

from support.tiny import tiny_model
from support.toys import add_sampler


@pytest.fixture(scope="package")
def encoder(tmp_path_factory):
    """A saved encoder with a context sampler."""
    return add_sampler(tiny_model(tmp_path_factory.mktemp("encoder"), pooling="mean"))
