import pytest
from django.test import Client


@pytest.fixture
def as_(newsroom):
    """A client that is signed in as one of the cast."""

    def sign_in(actor, **options):
        client = Client(**options)
        client.force_login(actor.user)
        return client

    return sign_in


@pytest.fixture
def reporter(as_, newsroom):
    return as_(newsroom.reporter)


@pytest.fixture
def editor(as_, newsroom):
    return as_(newsroom.editor)
