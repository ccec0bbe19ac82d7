import os

import pytest
from hypothesis import settings

settings.register_profile("ebbing", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("ebbing")

# The tests must never reach a real service or home. Real data is opted into by its own variable.
for name in [name for name in os.environ if name.startswith("EBBING_")]:
    if name != "EBBING_TEST_MIRROR":
        del os.environ[name]


@pytest.fixture(scope="session")
def umls():
    from ebbing_engine import load_benchmark

    return load_benchmark("umls-demo")


@pytest.fixture(scope="session")
def growing():
    from support.graphs import growing_benchmark

    return growing_benchmark()


@pytest.fixture(scope="session")
def postgres():
    from support.servers import Postgres

    with Postgres() as server:
        yield server
