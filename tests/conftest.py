import pytest
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.test import TransactionTestCase
from hypothesis import HealthCheck, settings

from records.web.public import page_cache
from tests.newsroom import Newsroom

pytest_plugins = ["tests.marks", "tests.servers", "tests.mail_server"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@receiver(setting_changed)
def drop_kept_pages(**kwargs):
    """Outside tests, a new setting means a new process."""
    page_cache.clear()


@pytest.fixture(autouse=True, scope="session")
def flush_past_the_triggers():
    """Transactional tests end by emptying every table, which history otherwise refuses."""
    from records.models import triggers

    flush = TransactionTestCase._fixture_teardown

    def teardown(self):
        triggers.drop()
        flush(self)  # Flushing ends as migrating does, by putting the triggers back.

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", teardown)
        yield


@pytest.fixture
def newsroom(db):
    return Newsroom()
