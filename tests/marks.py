"""Marks that choose which tests a `make` target runs, given by folder and by fixture."""

from pathlib import Path

SLOW_FOLDERS = [Path(__file__).with_name(name) for name in ("browser", "faults")]
SLOW_FIXTURES = {"browser", "postgres"}
DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "installation"}


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `make test`")
    config.addinivalue_line("markers", "database: run again by `make test-postgres`")


def pytest_itemcollected(item):
    fixtures = set(item.fixturenames)
    if fixtures & SLOW_FIXTURES or any(map(item.path.is_relative_to, SLOW_FOLDERS)):
        item.add_marker("slow")
    if (
        fixtures & DATABASE_FIXTURES
        or item.get_closest_marker("django_db")
        # A module may share one installation among its tests, through a fixture of its own.
        or hasattr(item.module, "new_installation")
    ):
        item.add_marker("database")
