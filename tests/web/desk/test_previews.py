import re

import pytest
from django.utils import timezone

from records.models import ChangeLogEntry, PreviewLink
from records.services import comments, drafting, notices, people, previews, redaction
from tests.api.clients import Api
from tests.newsroom import NOTICE, document
from tests.web.reading import at, hidden, words


def test_a_link_shows_one_revision_and_nothing_around_it(newsroom, reporter, client):
    draft = newsroom.save(newsroom.draft(document(title="Earlier")), document(title="Shared"))
    newsroom.act(comments.add, draft, text="A private doubt")
    form = at("evaluation_previews", draft)
    url = re.search(
        r"http\S+/preview/[\w-]{43}", words(reporter.post(form, hidden(reporter.get(form))))
    )[0]
    newsroom.save(draft, document(title="Later"))

    page = client.get(url)
    assert "Unpublished preview" in words(page)
    assert "Shared" in words(page)
    assert "60%" in words(page)
    for private in ("Earlier", "Later", "A private doubt", "The reporter", draft.pk):
        assert private not in page.text
    assert "noindex" in page["X-Robots-Tag"]
    assert "no-store" in page["Cache-Control"]
    assert page["Referrer-Policy"] == "no-referrer"
    assert client.post(url).status_code == 405
    assert client.get(url[:-1]).status_code == 404

    secret = url.rpartition("/")[2]
    assert secret not in repr([*ChangeLogEntry.objects.values(), *PreviewLink.objects.values()])
    assert secret not in reporter.get(form).text
    assert "Revision 2, made by The reporter" in words(reporter.get(form), "links")
    reporter.post(at("end_previews", draft))
    assert client.get(url).status_code == 404


def test_deactivating_someone_ends_the_links_that_they_made_for_good(newsroom, client):
    draft = newsroom.draft()
    theirs = newsroom.on_newest(previews.share, draft, newsroom.reporter).url
    anothers = newsroom.on_newest(previews.share, draft, newsroom.editor).url
    for change in (people.deactivate, people.reactivate):
        change(user_id=newsroom.reporter.user.pk, actor=newsroom.admin)
        assert [client.get(url).status_code for url in (theirs, anothers)] == [404, 200]


def test_a_correction_is_previewed_with_its_own_notice_only(newsroom, client):
    record = newsroom.correct(newsroom.publish(), document(title="Second"))
    newsroom.submit(newsroom.save(record, document(title="Third")), NOTICE | {"reason": "Anew."})
    url = newsroom.on_newest(previews.share, record).url
    assert "Anew." in words(client.get(url))
    assert NOTICE["reason"] not in words(client.get(url))

    newsroom.approve(record)
    assert client.get(url).url == at("record", record)


ENDINGS = {
    "expiry": lambda *_: PreviewLink.objects.update(expires_at=timezone.now()),
    "discard": lambda newsroom, work: newsroom.on_newest(drafting.discard, work),
    "withdraw": lambda newsroom, work: newsroom.act(notices.withdraw, work, reason="Unsound."),
    "redact": lambda newsroom, work: newsroom.act(
        redaction.redact_evaluation, work, text="Zelda", reason="A name."
    ),
}


@pytest.mark.parametrize("end", ENDINGS.values(), ids=ENDINGS)
def test_what_ends_a_link(newsroom, client, end):
    work = newsroom.save(newsroom.publish(), document(title="By Zelda"))
    url = newsroom.on_newest(previews.share, work).url
    assert client.get(url).status_code == 200
    end(newsroom, work)
    assert client.get(url).status_code == 404


def test_links_through_the_api(newsroom, client):
    api, draft, other = Api(newsroom.token(newsroom.reporter)), newsroom.draft(), newsroom.draft()
    url = f"evaluations/{draft.pk}/previews"
    made = [api.post(url, {"revision": 1}) for _ in range(2)]
    assert [(each.status_code, set(each.json())) for each in made] == [
        (201, {"url", "expires_at"})
    ] * 2
    assert api.post(url, {"revision": 2}).status_code == 409
    empty = newsroom.draft({})
    assert api.post(f"evaluations/{empty.pk}/previews", {"revision": 1}).status_code == 409

    kept = newsroom.on_newest(previews.share, other).url
    assert [api.request("DELETE", url).status_code for _ in range(2)] == [200, 200]
    assert [client.get(each.json()["url"]).status_code for each in made] == [404, 404]
    assert client.get(kept).status_code == 200
    log = list(draft.log.order_by("pk").values_list("action", flat=True))
    assert log == ["created", "preview_shared", "preview_shared", "previews_ended"]
