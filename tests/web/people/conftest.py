import pytest
from django.core.cache import cache

from tests.web.people.steps import give_password, sign_in


@pytest.fixture(autouse=True)
def no_earlier_attempts():
    cache.clear()


@pytest.fixture
def reporter(newsroom):
    """The reporter's browser, just signed in."""
    return sign_in(give_password(newsroom.reporter).username)


@pytest.fixture
def admin(newsroom):
    return sign_in(give_password(newsroom.admin).username)
