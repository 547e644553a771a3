"""Marks that choose which tests a `make` target runs, given by folder and by fixture."""

from pathlib import Path

BROWSER, FAULTS = (Path(__file__).with_name(name) for name in ("browser", "faults"))
DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `make test`")
    config.addinivalue_line("markers", "database: run again by `make test-postgres`")


def pytest_itemcollected(item):
    fixtures = set(item.fixturenames)
    in_browser = "browser" in fixtures or item.path.is_relative_to(BROWSER)
    # A module may share one installation among its tests, through a fixture of its own.
    in_processes = "installation" in fixtures or hasattr(item.module, "new_installation")
    if in_browser or in_processes or "postgres" in fixtures or item.path.is_relative_to(FAULTS):
        item.add_marker("slow")
    uses_database = fixtures & DATABASE_FIXTURES or item.get_closest_marker("django_db")
    # What a browser adds to a page's own tests does not depend on the database.
    if in_processes or (uses_database and not in_browser):
        item.add_marker("database")
