import pytest

from tests.api.clients import Api


@pytest.fixture
def public(newsroom):
    return Api()


@pytest.fixture
def reporter(newsroom):
    return Api(newsroom.token(newsroom.reporter))


@pytest.fixture
def editor(newsroom):
    return Api(newsroom.token(newsroom.editor))


@pytest.fixture
def site(live_server, newsroom, settings):
    """The address of a real server, whose own links lead back to it."""
    settings.SITE_URL = live_server.url
    return live_server.url
