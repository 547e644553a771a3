import pytest

from tests.web.tallies.steps import Steps


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    folder = settings.UPLOAD_DIR = settings.FILE_UPLOAD_TEMP_DIR = tmp_path / "uploads"
    folder.mkdir()
    return folder


@pytest.fixture
def tab(newsroom):
    return Steps(newsroom)
