import gc
import logging

import pytest
from hypothesis import HealthCheck, Phase, settings

from tests.support.tavern import Tavern

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spares the collector from walking the games and the libraries again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


class _Faults(logging.Handler):
    def emit(self, record):
        if record.exc_info:
            raise record.exc_info[1]


@pytest.fixture(autouse=True)
def faults():
    """The engine turns an exception into a refusal. A test should see the exception."""
    logger, handler = logging.getLogger("bot"), _Faults()
    logger.addHandler(handler)
    yield lambda: logger.removeHandler(handler)
    logger.removeHandler(handler)


@pytest.fixture
def tavern(tmp_path):
    tavern = Tavern(tmp_path)
    yield tavern
    tavern.close()
