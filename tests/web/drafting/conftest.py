import pytest

from tests.web.drafting.tab import Tab


@pytest.fixture
def edit(newsroom):
    """Open an evaluation's form, by default as the reporter."""

    def open_form(evaluation, by=None, query=""):
        return Tab(f"/desk/evaluations/{evaluation.pk}/edit{query}", by or newsroom.reporter)

    return open_form


@pytest.fixture
def blank(newsroom):
    return Tab("/desk/evaluations/new?form=1", newsroom.reporter)
