from datetime import timedelta

import pytest

from records.selectors import tallies
from tests.web.tallies.steps import Steps


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    folder = settings.UPLOAD_DIR = settings.FILE_UPLOAD_TEMP_DIR = tmp_path / "uploads"
    folder.mkdir()
    return folder


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    """No worker runs beside these tests, so a page would wait in vain."""
    monkeypatch.setattr(tallies, "SHORT_WAIT", timedelta(0))


@pytest.fixture
def tab(newsroom):
    return Steps(newsroom)
