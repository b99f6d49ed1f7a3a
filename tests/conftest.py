import pytest
from hypothesis import settings
from support import OAEI, require

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def oaei():
    require(OAEI.is_dir(), "the OAEI corpus is not at ../shared/oaei")
    return OAEI
