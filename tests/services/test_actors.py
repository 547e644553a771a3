import pytest

from records.domain.refusals import Forbidden
from records.services import notices, people
from tests.newsroom import document


def test_an_editor_deactivated_while_waiting_for_the_lock_publishes_nothing(newsroom):
    submitted = newsroom.submit(newsroom.draft())
    people.deactivate(user_id=newsroom.editor.user.pk, actor=newsroom.admin)
    assert newsroom.editor.user.is_active
    with pytest.raises(Forbidden):
        newsroom.approve(submitted)


def test_an_editor_demoted_while_waiting_for_the_lock_adds_no_note(newsroom):
    record = newsroom.publish()
    people.change_role(user_id=newsroom.editor.user.pk, role="reporter", actor=newsroom.admin)
    with pytest.raises(Forbidden):
        newsroom.act(notices.add_note, record, text="Too late")


@pytest.fixture
def own_work(newsroom):
    """Submitted, with a contribution from every editor who has joined."""
    draft = newsroom.draft(by=newsroom.editor)
    for other in (newsroom.other_editor, newsroom.admin):
        newsroom.save(draft, document(title=other.user.byline), by=other)
    return newsroom.submit(draft)


def test_an_editor_who_never_joined_does_not_hold_up_publication(newsroom, own_work):
    people.invite(username="invited", role="editor", actor=newsroom.admin)
    assert newsroom.approve(own_work, alone=True).state == "published"


def test_an_editor_who_works_by_token_has_joined(newsroom, own_work):
    newsroom.token(newsroom.hire("script", "editor", joined=False))
    with pytest.raises(Forbidden):
        newsroom.approve(own_work, alone=True)
